/* The baseline, 1R, naive Bayes and callbacks, on data small enough to check by eye. */
#include "learning.h"

#include <math.h>
#include <string.h>

static const char *const NAMES[] = {"a", "b", "c", "d"};

static Dataset two_classes(const Column *features, size_t feature_count, const int32_t *classes,
                           size_t row_count) {
    return (Dataset){.row_count = row_count,
                     .feature_count = feature_count,
                     .features = features,
                     .target = {.classes = classes, .class_names = NAMES, .class_count = 2}};
}

static Column nominal(const int32_t *codes, size_t level_count) {
    return (Column){
        .type = COLUMN_NOMINAL, .codes = codes, .levels = NAMES, .level_count = level_count};
}

/* `expected` has a digit for each row after the training rows. */
static void check_classes(Context *context, const char *learner, Dataset dataset,
                          const char *expected) {
    const size_t count = strlen(expected);
    const double *outputs =
        predict_rest(context, learner_named(context, learner), dataset, dataset.row_count - count);
    char *found = test_memory(context, count + 1, 1);
    for (size_t row = 0; row < count; row++) {
        found[row] = (char)('0' + most_probable_class(outputs + 2 * row, 2));
    }
    assert_string_equal(found, expected);
}

static void baseline_gives_shares_and_means(void **state) {
    Context *context = *state;
    const Spec baseline = learner_named(context, "baseline");
    Dataset dataset = two_classes(NULL, 0, (int32_t[]){0, 1, 1, 1, 0}, 5);
    assert_close(predict_rest(context, baseline, dataset, 4)[1], 0.75, 0);
    dataset.target = (Target){.kind = TARGET_NUMBERS, .values = (double[]){1, 2, 3, 10, 0}};
    assert_close(predict_rest(context, baseline, dataset, 4)[0], 4, 0);
    dataset.weights = (double[5]){0};
    const Rows rows = row_range(context, 0, 4);
    double *outputs = NULL;
    assert_refused(context, train_and_predict(context, baseline, dataset, rows, rows, &outputs),
                   "weight 0");
}

/* Temperature in Quinlan's weather data: with buckets of 3 the one threshold is 77.5. */
static void one_rule_cuts_midway_between_buckets(void **state) {
    Context *context = *state;
    const Column temperature = {.numbers =
                                    (double[]){64, 65, 68, 69, 70,   71,   72,   72,  75,  75,
                                               80, 81, 83, 85, 77.4, 77.5, -1e9, 1e9, NAN, 65}};
    const int32_t play[20] = {1, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 0};
    const Dataset dataset = two_classes(&temperature, 1, play, 20);
    check_classes(context, "1r:min_bucket=3", dataset, "101011");
    check_classes(context, "1r:min_bucket=1", dataset, "101010");
    check_classes(context, "1r:min_bucket=10", dataset, "111111");
}

static void one_rule_parts_neighbouring_doubles(void **state) {
    const double next = nextafter(1, 2);
    const Column feature = {.numbers = (double[]){1, next, 1, next}};
    check_classes(*state, "1r:min_bucket=1", two_classes(&feature, 1, (int32_t[4]){0, 1}, 4), "01");
}

static void one_rule_learns_from_missing_values(void **state) {
    const int32_t classes[8] = {0, 0, 1, 1, 1};
    const Column labels = nominal((int32_t[]){-1, -1, 0, 0, 0, -1, 0, 1}, 2);
    const Column numbers = {.numbers = (double[]){NAN, NAN, 1, 2, 3, NAN, 2, 9}};
    check_classes(*state, "1r", two_classes(&labels, 1, classes, 8), "011");
    check_classes(*state, "1r", two_classes(&numbers, 1, classes, 8), "011");
}

static void one_rule_star_picks_on_the_test_rows(void **state) {
    const Column features[] = {nominal((int32_t[]){0, 0, 1, 1, 1, 0}, 2),
                               nominal((int32_t[]){0, 0, 1, 2, 0, 1}, 3)};
    const Dataset dataset = two_classes(features, 2, (int32_t[]){0, 0, 1, 1, 0, 1}, 6);
    check_classes(*state, "1r", dataset, "10");
    check_classes(*state, "1r-star", dataset, "01");
}

/* GaussianNB(var_smoothing=0) and CategoricalNB() */
static void naive_bayes_matches_scikit_learn(void **state) {
    Context *context = *state;
    const Spec bayes = learner_named(context, "nb");
    const int32_t classes[10] = {0, 0, 0, 1, 1, 1, 1};
    const Column numbers[] = {{.numbers = (double[]){1, 2, 3, 2.5, 4, 6, 3.5, 3, 0, NAN}},
                              {.numbers = (double[]){10, 14, 11, 13, 12, 15, 9, 12, 20, NAN}}};
    const double *outputs = predict_rest(context, bayes, two_classes(numbers, 2, classes, 10), 7);
    assert_close(outputs[0], 0.4862400527349586, 1e-12);
    assert_close(outputs[2], 0.03592730622875613, 1e-12);
    assert_close(outputs[4], 3.0 / 7, 1e-12);

    const Column labels = nominal((int32_t[]){0, 0, 1, 1, 2, 2, 1, 0, 2, 3}, 4);
    outputs = predict_rest(context, bayes, two_classes(&labels, 1, classes, 10), 7);
    assert_close(outputs[0], 0.7241379310344829, 1e-12);
    assert_close(outputs[2], 0.22580645161290325, 1e-12);
    assert_close(outputs[4], 3.0 / 7, 1e-12);
}

/* The variances are 1 for the first class, and (2/3) / (1 + 1) for the second. */
static void naive_bayes_widens_a_constant_class(void **state) {
    Context *context = *state;
    const Column feature = {.numbers = (double[]){-1, 1, 0, 0}};
    const Dataset dataset = two_classes(&feature, 1, (int32_t[]){0, 0, 1, 0}, 4);
    const double *outputs = predict_rest(context, learner_named(context, "nb"), dataset, 3);
    assert_close(outputs[0], 2 / (2 + sqrt(3)), 1e-12);
}

/* Checks the trial, and answers with the two numbers at `user`; without any, it fails. */
static assay_status answer(void *user, const assay_trial *trial, double *outputs,
                           assay_error *error) {
    assert_int_equal(trial->training_count, 2);
    assert_int_equal(trial->test_rows[0], 2);
    assert_int_equal(trial->level_counts[0], 3);
    assert_true(trial->features[0][0] == 2 && isnan(trial->features[0][1]));
    assert_true(trial->training_targets[1] == 1 && trial->training_weights[1] == 0.5);
    if (user == NULL) {
        memcpy(error->message, "no licence", sizeof "no licence");
        return ASSAY_LEARNER_FAILED;
    }
    memcpy(outputs, user, 2 * sizeof *outputs);
    return ASSAY_OK;
}

static Status try_callback(Context *context, double *answers, double **outputs) {
    const Column feature = nominal((int32_t[]){2, -1, 0}, 3);
    Dataset dataset = two_classes(&feature, 1, (int32_t[]){0, 1, 0}, 3);
    dataset.weights = (double[]){1, 0.5, 1};
    Spec learner;
    TRY(learner_from_callback(context->arena, "mine", "", 0, answer, answers, &learner));
    return train_and_predict(context, learner, dataset, row_range(context, 0, 2),
                             row_range(context, 2, 3), outputs);
}

static void a_callback_is_checked(void **state) {
    Context *context = *state;
    double *outputs = test_memory(context, 2, sizeof *outputs);
    assert_ok(context, try_callback(context, (double[]){0.25, 0.75}, &outputs));
    assert_close(outputs[1], 0.75, 0);
    assert_refused(context, try_callback(context, (double[]){0.5, 0.6}, &outputs), "sum to 1");
    assert_refused(context, try_callback(context, (double[]){-1, 2}, &outputs), "negative");
    assert_refused(context, try_callback(context, (double[]){NAN, 1}, &outputs), "row 2");
    assert_refused(context, try_callback(context, NULL, &outputs), "'mine' failed: no licence");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(baseline_gives_shares_and_means),      TEST(one_rule_cuts_midway_between_buckets),
        TEST(one_rule_parts_neighbouring_doubles),  TEST(one_rule_learns_from_missing_values),
        TEST(one_rule_star_picks_on_the_test_rows), TEST(naive_bayes_matches_scikit_learn),
        TEST(naive_bayes_widens_a_constant_class),  TEST(a_callback_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
