/* `assay generate NAME`: synthetic data whose truth is known. */
#include "commands/command.h"
#include "generate/generator.h"

enum { PREVIEW_ROWS = 10 };

typedef struct Settings {
    bool truth;
} Settings;

/* All that the report needs to draw a row when it is written. */
typedef struct Source {
    const Generator *generator;
    Recipe recipe;
    uint64_t seed;
    size_t truth_width;
} Source;

/* The features, any truth, and last the target. */
static void fill_row(const void *state, size_t row, double *cells) {
    const Source *source = state;
    double *truth = cells + source->recipe.features;
    Random random = random_stream(source->seed, "generate", row);
    truth[source->truth_width] = source->generator->draw(&source->recipe, &random, cells);
    if (source->truth_width > 0) {
        source->generator->truth(&source->recipe, cells, truth);
    }
}

static Status name_columns(Arena *arena, const Source *source, size_t class_count,
                           TextList *names) {
    for (size_t i = 0; i < (size_t)source->recipe.features; i++) {
        TRY(text_list_add(arena, names, generated_feature_name(arena, i)));
    }
    for (size_t i = 0; i < source->truth_width; i++) {
        TRY(text_list_add(arena, names,
                          class_count == 0
                              ? "true_mean"
                              : arena_format(arena, "prob_%s", source->generator->class_names[i])));
    }
    return text_list_add(arena, names, "y");
}

static Status preview(Arena *arena, const RowStream *stream, Report *report) {
    const size_t count = stream->row_count < PREVIEW_ROWS ? stream->row_count : PREVIEW_ROWS;
    const size_t last = stream->column_count - 1;
    const size_t shown = last < 6 ? last : 6; /* what fits a line */
    double *cells = NULL;
    NEW(arena, cells, stream->column_count);
    Value *rows = report_loose_list(report);
    for (size_t row = 0; row < count; row++) {
        Value *object = put_object(rows, NULL);
        stream->fill(stream->state, row, cells);
        for (size_t i = 0; i < shown; i++) {
            put_number(object, stream->names[i], cells[i]);
        }
        if (stream->labels != NULL) {
            put_text(object, stream->names[last], stream->labels[(size_t)cells[last]]);
        } else {
            put_number(object, stream->names[last], cells[last]);
        }
    }
    View *view =
        report_table(report, "preview", rows, "How it starts (⟦--format csv⟧ gives it all)");
    for (size_t i = 0; i <= shown; i++) {
        const char *name = stream->names[i < shown ? i : last];
        view_column(view, name, name, STYLE_PLAIN);
    }
    return ASSAY_OK;
}

static void describe(const Source *source, const char *name, size_t class_count, Report *report) {
    const double least = source->generator->least_loss(&source->recipe);
    const size_t rows = (size_t)source->recipe.rows;
    const size_t features = (size_t)source->recipe.features;
    Value *root = report_root(report);
    put_text(root, "generator", name);
    put_text(root, "problem", target_kind_names[class_count == 0]);
    put_count(root, "n", rows);
    put_number(root, class_count == 0 ? "noise_variance" : "bayes_error", least);
    report_answer(report, "%s gives %s row%s of %s feature%s. No model can expect %s below %s.",
                  name, number_count(rows).text, plural(rows), number_count(features).text,
                  plural(features), class_count == 0 ? "a mean squared error" : "an error",
                  show(least, class_count == 0 ? STYLE_PLAIN : STYLE_PERCENT).text);
}

static Status execute(Context *context, const void *given, const Arguments *arguments,
                      Report *report) {
    const Settings *settings = given;
    if (arguments->inputs[0].path == NULL) {
        return BAD_USAGE(context, "generate takes a generator's name, not a table");
    }
    Spec spec;
    TRY(spec_parse(context, &generator_catalog, arguments->inputs[0].path, &spec));
    Source source = {generator_of(&spec), *(const Recipe *)spec.settings, context->seed, 0};
    const size_t class_count = source.generator->class_count(&source.recipe);
    if (settings->truth) {
        source.truth_width = class_count == 0 ? 1 : class_count;
    }
    TextList names = {0};
    TRY(name_columns(context->arena, &source, class_count, &names));
    const RowStream stream = {.names = names.items,
                              .column_count = names.count,
                              .row_count = (size_t)source.recipe.rows,
                              .labels = class_count == 0 ? NULL : source.generator->class_names,
                              .fill = fill_row,
                              .state = &source,
                              .state_size = sizeof source};
    describe(&source, spec.text, class_count, report);
    report_stream(report, &stream);
    return preview(context->arena, &stream, report);
}

static const Parameter parameters[] = {
    {PARAMETER(SWITCH, "truth", Settings, truth),
     .help = "add each row's true mean or class probabilities, before the target"},
    {0},
};

static const Example examples[] = {
    {"5,000 rows of Breiman's waveforms", "assay generate waveform:rows=5000 -o waveform.csv"},
    {"Two classes on which no model can beat 15% error", "assay generate gaussians:error=0.15"},
    {0},
};

const Command generate_command = {
    .entry = {"generate", "make data whose truth is known", parameters, sizeof(Settings)},
    .usage = "NAME",
    .description = "Writes a synthetic data set, as CSV unless told otherwise. NAME is one of "
                   "⟦`assay list generators`⟧, with any parameters: waveform:rows=500. The target "
                   "is the last column, y. ⟦--seed⟧ picks another sample.",
    .examples = examples,
    .has_no_figures = true,
    .format = "csv",
    .min_inputs = 1,
    .max_inputs = 1,
    .execute = execute,
};
