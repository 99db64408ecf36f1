/* The shortcuts of the baseline and naive Bayes, held to refitting on small, awkward data. */
#include "learning.h"

#include <math.h>

enum { MAX_ROWS = 24, CLASSES = 3, FEATURES = 3, LEVELS = 5, TRIALS = 600 };

typedef struct Sample {
    Dataset dataset;
    Column features[FEATURES];
    int32_t classes[MAX_ROWS];
    int32_t codes[MAX_ROWS];
    double sparse[MAX_ROWS];
    double spread[MAX_ROWS];
    double values[MAX_ROWS];
    double weights[MAX_ROWS];
} Sample;

/* Classes and levels of one row, constant classes, gaps, outliers and uneven weights. */
static void draw(Random *random, Sample *sample) {
    static const double weights[] = {0, 0.1, 0.1, 0.1, 1, 2, 1e20};
    const size_t count = 3 + random_below(random, MAX_ROWS - 2);
    for (size_t row = 0; row < count; row++) {
        const double size = random_below(random, 30) == 0 ? 1e12 : 1;
        sample->classes[row] = (int32_t)random_below(random, CLASSES);
        sample->codes[row] = (int32_t)random_below(random, LEVELS + 1) - 1;
        sample->sparse[row] = random_below(random, 6) == 0 ? random_uniform(random) : 0.3;
        sample->spread[row] = random_below(random, 5) == 0 ? (double)NAN : random_uniform(random);
        sample->values[row] = size * random_uniform(random);
        sample->weights[row] = row < 2 ? 0.1 : weights[random_below(random, size > 1 ? 7 : 6)];
    }
    sample->features[0] = (Column){.type = COLUMN_NOMINAL,
                                   .codes = sample->codes,
                                   .level_count = LEVELS,
                                   .declared = random_below(random, 2)};
    sample->features[1] = (Column){.type = COLUMN_NUMERIC, .numbers = sample->sparse};
    sample->features[2] = (Column){.type = COLUMN_NUMERIC, .numbers = sample->spread};
    sample->dataset = (Dataset){.source = "data",
                                .row_count = count,
                                .feature_count = 1 + random_below(random, FEATURES),
                                .features = sample->features,
                                .weights = random_below(random, 2) ? sample->weights : NULL,
                                .target = {.classes = sample->classes, .class_count = CLASSES}};
}

/* Returns the share of rows that the shortcut did. */
static double assert_same_as_refitting(Context *context, Spec learner, Dataset dataset) {
    const size_t count = dataset.row_count;
    const size_t width = target_width(&dataset.target);
    const Training training = {
        .dataset = &dataset, .rows = row_range(context, 0, count).rows, .count = count};
    double outputs[MAX_ROWS * CLASSES];
    bool is_done[MAX_ROWS] = {false};
    assert_ok(context, learner_of(&learner)->leave_one_out(context, &training, outputs, is_done));
    double done = 0;
    for (size_t row = 0; row < count; row++) {
        if (!is_done[row]) {
            continue;
        }
        int32_t others[MAX_ROWS];
        for (size_t place = 0; place + 1 < count; place++) {
            others[place] = (int32_t)(place + (place >= row));
        }
        double *refitted = NULL;
        assert_ok(context, train_and_predict(context, learner, dataset, (Rows){others, count - 1},
                                             row_range(context, row, row + 1), &refitted));
        for (size_t index = 0; index < width; index++) {
            assert_close(outputs[row * width + index], refitted[index],
                         1e-8 * fmax(1, refitted[index]));
        }
        assert_int_equal(most_probable_class(outputs + row * width, width),
                         most_probable_class(refitted, width));
        done++;
    }
    return done / (double)count;
}

static void try_samples(Context *context, const char *name, TargetKind problem) {
    const Spec learner = learner_named(context, name);
    double done = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        Random random = random_stream(1, "leave one out", trial);
        Sample sample;
        draw(&random, &sample);
        if (problem == TARGET_NUMBERS) {
            sample.dataset.target = (Target){.kind = problem, .values = sample.values};
        }
        done += assert_same_as_refitting(context, learner, sample.dataset);
    }
    assert_true(done > 0.7 * TRIALS);
}

static void naive_bayes_equals_refitting(void **state) {
    try_samples(*state, "nb", TARGET_CLASSES);
}

static void the_baseline_equals_refitting(void **state) {
    try_samples(*state, "baseline", TARGET_CLASSES);
    try_samples(*state, "baseline", TARGET_NUMBERS);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(naive_bayes_equals_refitting),
                                       TEST(the_baseline_equals_refitting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
