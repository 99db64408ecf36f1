/* The design matrix, and what `linear` and `logistic` offer besides predictions. */
#include "base/processor.h"
#include "learn/linear/vectors.h"
#include "learning.h"

#include "learn/design.h"

#include <math.h>

enum { MAX_ROWS_USED = 60, MAX_FEATURES = 40, LEVELS = 4 };

typedef struct Sample {
    double numbers[MAX_FEATURES][MAX_ROWS_USED];
    double values[MAX_ROWS_USED];
    double weights[MAX_ROWS_USED];
    int32_t codes[MAX_ROWS_USED];
    Column features[MAX_FEATURES];
    Dataset dataset;
} Sample;

static const char *const names[LEVELS] = {"a", "b", "c", "d"};

/* Features that share a factor, so that the best subset is often not the greedy one. */
static Sample *sample_new(Context *context, size_t rows, size_t features, uint64_t replicate) {
    Sample *sample = test_memory(context, 1, sizeof *sample);
    Random random = random_stream(1, "linear", replicate);
    for (size_t row = 0; row < rows; row++) {
        const double shared = 2 * random_normal(&random);
        sample->values[row] = random_normal(&random);
        sample->weights[row] = (double)random_below(&random, 4);
        sample->codes[row] = row == 1 ? LEVELS - 1 : (int32_t)random_below(&random, LEVELS - 1);
        for (size_t index = 0; index < features; index++) {
            sample->numbers[index][row] = shared + random_normal(&random);
            sample->values[row] += sample->numbers[index][row] * (index % 2 == 0 ? 0.5 : -0.5);
            sample->features[index] = (Column){.name = "x", .numbers = sample->numbers[index]};
        }
    }
    sample->dataset = (Dataset){.source = "sample",
                                .row_count = rows,
                                .feature_count = features,
                                .features = sample->features,
                                .target = {TARGET_NUMBERS, sample->values}};
    return sample;
}

static void make_nominal(Sample *sample, size_t index) {
    sample->features[index] = (Column){.name = "colour",
                                       .type = COLUMN_NOMINAL,
                                       .codes = sample->codes,
                                       .levels = names,
                                       .level_count = LEVELS};
}

static Training training_of(Context *context, const Dataset *dataset, Spec learner, size_t count) {
    return (Training){.dataset = dataset,
                      .rows = row_range(context, 0, count).rows,
                      .count = count,
                      .settings = learner.settings,
                      .seed = 1};
}

static double squared_error(Context *context, const char *learner, Dataset dataset) {
    const Rows all = row_range(context, 0, dataset.row_count);
    double *outputs = NULL;
    assert_ok(context, train_and_predict(context, learner_named(context, learner), dataset, all,
                                         all, &outputs));
    double error = 0;
    for (size_t row = 0; row < dataset.row_count; row++) {
        error += pow(outputs[row] - dataset.target.values[row], 2);
    }
    return error;
}

static Description description_of(Context *context, const char *text, const Dataset *dataset) {
    const Spec learner = learner_named(context, text);
    const Training training = training_of(context, dataset, learner, dataset->row_count);
    const void *model = NULL;
    Description description;
    assert_ok(context, learner_of(&learner)->fit(context, &training, &model));
    assert_ok(context, learner_of(&learner)->describe(context, model, &description));
    return description;
}

static void missing_values_and_unseen_levels_become_the_mean(void **state) {
    Context *context = *state;
    const double numbers[] = {1e9 + 1, 1e9 + 3, NAN, 1e9 + 2, 1e9 + 4};
    const int32_t codes[] = {2, 0, 2, MISSING_CODE, 1};
    const Column features[] = {
        {.name = "x", .numbers = numbers},
        {.name = "y", .type = COLUMN_NOMINAL, .codes = codes, .levels = names, .level_count = 3}};
    const Dataset dataset = {.row_count = 5, .feature_count = 2, .features = features};
    const Training training = training_of(context, &dataset, (Spec){0}, 4);
    Design design;
    assert_ok(context, design_learn(context, &training, CODE_AGAINST_FIRST, &design));
    assert_int_equal(design.width, 2);
    assert_true(design.imputes);
    assert_string_equal(design_column_name(context->arena, &design.columns[1]), "y = c");
    const double root = sqrt(2);
    const double expected[] = {-root, 1. / 3, root, -2. / 3, 0, 1. / 3, 0, 0, 2 * root, 0};
    double matrix[COUNT_OF(expected)];
    design_fill(&design, row_range(context, 0, 5).rows, 5, matrix);
    for (size_t index = 0; index < COUNT_OF(expected); index++) {
        assert_close(matrix[index], expected[index], 1e-14);
    }
}

static void the_best_subset_is_that_of_brute_force(void **state) {
    Context *context = *state;
    enum { FEATURES = 9 };
    for (uint64_t replicate = 0; replicate < 12; replicate++) {
        Sample *sample = sample_new(context, replicate % 3 == 0 ? 7 : 25, FEATURES, replicate);
        sample->features[replicate % 2] = sample->features[1]; /* every other time, a duplicate */
        double least[FEATURES + 1] = {0};
        for (unsigned subset = 0; subset < 1U << FEATURES; subset++) {
            const ArenaMark mark = arena_mark(context->arena);
            Column chosen[FEATURES];
            Dataset part = sample->dataset;
            part.features = chosen;
            part.feature_count = 0;
            for (size_t index = 0; index < FEATURES; index++) {
                chosen[part.feature_count] = sample->features[index];
                part.feature_count += subset >> index & 1U;
            }
            const double error = 1 + squared_error(context, "linear", part);
            double *best = &least[part.feature_count];
            *best = *best == 0 ? error : fmin(*best, error);
            arena_rewind(context->arena, mark);
        }
        for (size_t size = 0; size <= FEATURES; size++) {
            const char *learner = arena_format(context->arena, "linear:size=%zu", size);
            assert_close(1 + squared_error(context, learner, sample->dataset), least[size], 1e-9);
        }
    }
    assert_false(has_note(context, "forward-selection"));
}

static void leaving_one_out_equals_refitting(void **state) {
    Context *context = *state;
    enum { ROWS = 30 };
    const Spec learner = learner_named(context, "linear");
    for (uint64_t replicate = 0; replicate < 4; replicate++) {
        Sample *sample = sample_new(context, ROWS, 5, replicate);
        make_nominal(sample, 4);
        sample->features[replicate % 2] = sample->features[1];
        sample->weights[1] = 1;
        sample->dataset.weights = replicate < 2 ? NULL : sample->weights;
        const Training training = training_of(context, &sample->dataset, learner, ROWS);
        double outputs[ROWS];
        bool is_done[ROWS];
        assert_ok(context,
                  learner_of(&learner)->leave_one_out(context, &training, outputs, is_done));
        for (int32_t row = 0; row < ROWS; row++) {
            int32_t others[ROWS - 1];
            for (int32_t place = 0; place < ROWS - 1; place++) {
                others[place] = place + (place >= row);
            }
            double *refitted = NULL;
            assert_ok(context,
                      train_and_predict(context, learner, sample->dataset, (Rows){others, ROWS - 1},
                                        (Rows){&row, 1}, &refitted));
            assert_int_equal(is_done[row], row != 1); /* which alone has its level */
            assert_true(row == 1 || fabs(outputs[row] - refitted[0]) < 1e-10);
        }
    }
}

static void the_shortcut_is_not_taken_where_it_would_differ(void **state) {
    Context *context = *state;
    enum { ROWS = 30 };
    const char *const learners[] = {"linear:lambda=1", "linear:size=2", "linear"};
    Sample *sample = sample_new(context, ROWS, 3, 0);
    for (size_t index = 0; index < COUNT_OF(learners); index++) {
        const Spec learner = learner_named(context, learners[index]);
        const Training training = training_of(context, &sample->dataset, learner, ROWS);
        double outputs[ROWS];
        bool is_done[ROWS];
        sample->numbers[0][0] = index == 2 ? (double)NAN : 0;
        assert_ok(context,
                  learner_of(&learner)->leave_one_out(context, &training, outputs, is_done));
        assert_memory_equal(is_done, (bool[ROWS]){false}, ROWS);
    }
}

static void coefficients_are_in_the_features_own_units(void **state) {
    Context *context = *state;
    Sample *sample = sample_new(context, 40, 2, 0);
    make_nominal(sample, 1);
    for (size_t row = 0; row < 40; row++) {
        sample->numbers[0][row] = 1000 * sample->numbers[0][row] + 5000;
        sample->values[row] = 7 + 0.25 * sample->numbers[0][row] + 10 * sample->codes[row];
    }
    const Description description = description_of(context, "linear", &sample->dataset);
    const double expected[] = {7, 0.25, 10, 20, 30};
    assert_int_equal(description.term_count, COUNT_OF(expected));
    assert_string_equal(description.terms[2].name, "colour = b");
    assert_close(description.likelihood_parameters, 5, 0);
    for (size_t term = 0; term < COUNT_OF(expected); term++) {
        assert_close(description.terms[term].coefficients[0], expected[term], 1e-10);
    }
}

/* The trace of the hat matrix is the sum of each fitted value's slope in its own target. */
static void ridge_counts_the_trace_of_its_hat_matrix(void **state) {
    Context *context = *state;
    const Spec learner = learner_named(context, "linear:lambda=3");
    for (size_t features = 5; features <= MAX_FEATURES; features *= 2) {
        Sample *sample = sample_new(context, 20, features, 0);
        const Description description = description_of(context, learner.text, &sample->dataset);
        double trace = 0;
        for (size_t row = 0; row < 20; row++) {
            for (size_t other = 0; other < 20; other++) {
                sample->values[other] = other == row;
            }
            double *fitted = NULL;
            assert_ok(context, train_and_predict(context, learner, sample->dataset,
                                                 row_range(context, 0, 20),
                                                 row_range(context, row, row + 1), &fitted));
            trace += fitted[0];
        }
        assert_close(description.likelihood_parameters, trace, 1e-10);
    }
}

static void logistic_describes_the_odds_of_the_positive_class(void **state) {
    Context *context = *state;
    const double numbers[] = {0, 0, 0, 10, 10, 10, 10};
    const int32_t classes[] = {0, 0, 1, 0, 1, 1, 1};
    const Column feature = {.name = "x", .numbers = numbers};
    Dataset dataset = {.row_count = 7, .feature_count = 1, .features = &feature};
    for (int32_t positive = 0; positive < 2; positive++) {
        dataset.target = (Target){
            .classes = classes, .class_names = names, .class_count = 2, .positive = positive};
        const Description description = description_of(context, "logistic:lambda=0", &dataset);
        const double sign = positive == 1 ? 1 : -1;
        assert_string_equal(description.equations[0],
                            positive == 1 ? "log-odds of b against a" : "log-odds of a against b");
        assert_close(description.terms[0].coefficients[0], sign * log(0.5), 1e-10);
        assert_close(description.terms[1].coefficients[0], sign * log(6) / 10, 1e-10);
    }
    assert_false(has_note(context, "separation"));
}

static void a_penalty_takes_logistic_from_all_parameters_to_the_intercepts(void **state) {
    Context *context = *state;
    Sample *sample = sample_new(context, MAX_ROWS_USED, 2, 0);
    sample->codes[1] = 0;
    sample->dataset.target = (Target){
        .classes = sample->codes, .class_names = names, .class_count = LEVELS, .positive = -1};
    const char *const learners[] = {"logistic:lambda=0", "logistic:lambda=1e-9",
                                    "logistic:lambda=1e12"};
    const double expected[] = {6, 6, 2};
    for (size_t index = 0; index < COUNT_OF(learners); index++) {
        assert_close(
            description_of(context, learners[index], &sample->dataset).likelihood_parameters,
            expected[index], 1e-4);
    }
}

static void exponentials_match_the_library(void **state) {
    (void)state;
    enum { COUNT = 5003 };
    double values[2][COUNT];
    for (size_t path = 0; path < 2; path++) {
        for (size_t i = 0; i < COUNT; i++) {
            values[path][i] = i + 1 == COUNT ? -INFINITY : -3e-5 * (double)(i * i);
        }
        processor_keep_portable(path == 0);
        vector_exponentiate(values[path], COUNT);
    }
    assert_memory_equal(values[0], values[1], sizeof values[0]);
    assert_true(values[0][0] == 1);
    for (size_t i = 0; i < COUNT; i++) {
        const double power = -3e-5 * (double)(i * i);
        const double expected = power < -708 ? 0 : exp(power);
        assert_true(fabs(values[0][i] - expected) <= 5e-16 * expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(exponentials_match_the_library),
        TEST(missing_values_and_unseen_levels_become_the_mean),
        TEST(the_best_subset_is_that_of_brute_force),
        TEST(leaving_one_out_equals_refitting),
        TEST(the_shortcut_is_not_taken_where_it_would_differ),
        TEST(coefficients_are_in_the_features_own_units),
        TEST(ridge_counts_the_trace_of_its_hat_matrix),
        TEST(logistic_describes_the_odds_of_the_positive_class),
        TEST(a_penalty_takes_logistic_from_all_parameters_to_the_intercepts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
