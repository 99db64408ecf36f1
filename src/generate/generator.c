/* Drawing a data set from a generator. */
#include "generate/generator.h"

#include <math.h>

double draw_rounded(double value) {
    return rint(value * 1e6) / 1e6 + 0.0; /* never -0.0 */
}

void draw_uniforms(Random *random, double *features, size_t count) {
    for (size_t i = 0; i < count; i++) {
        features[i] = draw_rounded(random_uniform(random));
    }
}

void draw_normals(Random *random, double *features, size_t count) {
    for (size_t i = 0; i < count; i++) {
        features[i] = draw_rounded(random_normal(random));
    }
}

const char *generated_feature_name(Arena *arena, size_t feature) {
    return arena_format(arena, "x%zu", feature + 1);
}

Status sample_new(Arena *arena, const Spec *generator, size_t row_count, Sample *sample) {
    const Recipe *recipe = generator->settings;
    const size_t width = (size_t)recipe->features;
    const size_t class_count = generator_of(generator)->class_count(recipe);
    *sample = (Sample){.generator = generator};
    Column *features = NULL;
    NEW(arena, features, width);
    NEW(arena, sample->cells, width * row_count);
    NEW(arena, sample->scratch, width);
    for (size_t i = 0; i < width; i++) {
        features[i] = (Column){.type = COLUMN_NUMERIC, .numbers = sample->cells + i * row_count};
        TRY(allocated(features[i].name = generated_feature_name(arena, i)));
    }
    if (class_count == 0) {
        NEW(arena, sample->values, row_count);
    } else {
        NEW(arena, sample->classes, row_count);
    }
    sample->dataset = (Dataset){
        .name = generator->text,
        .source = generator->text,
        .row_count = row_count,
        .feature_count = width,
        .features = features,
        .target_name = "y",
        .target = {.kind = class_count == 0 ? TARGET_NUMBERS : TARGET_CLASSES,
                   .values = sample->values,
                   .classes = sample->classes,
                   .class_names = class_count == 0 ? NULL : generator_of(generator)->class_names,
                   .class_count = class_count,
                   .positive = class_count == 2 ? 1 : MISSING_CODE}};
    return ASSAY_OK;
}

Status sample_draw(Context *context, Sample *sample, Random *random, size_t first, size_t count,
                   double *truths) {
    enum { ROWS_BETWEEN_POLLS = 16 };
    const Generator *generator = generator_of(sample->generator);
    const Recipe *recipe = sample->generator->settings;
    const Dataset *dataset = &sample->dataset;
    for (size_t row = first; row < first + count; row++) {
        TRY(row % ROWS_BETWEEN_POLLS == 0 ? progress_poll(context) : ASSAY_OK);
        const double target = generator->draw(recipe, random, sample->scratch);
        if (sample->values != NULL) {
            sample->values[row] = target;
        } else {
            sample->classes[row] = (int32_t)target;
        }
        for (size_t i = 0; i < dataset->feature_count; i++) {
            sample->cells[i * dataset->row_count + row] = sample->scratch[i];
        }
        if (truths != NULL) {
            generator->truth(recipe, sample->scratch,
                             truths + (row - first) * target_width(&dataset->target));
        }
    }
    return ASSAY_OK;
}
