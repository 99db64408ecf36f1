/* Comparing models on one test set. */
#include "support.h"

#include "commands/compare/report.h"
#include "sampled_outcomes.h"
#include <math.h>

enum { ROWS = 10 };

static Report *compare(Context *context, Predictions predictions, const char *metric,
                       const char *test) {
    const CompareOptions options = {.test = test};
    Report *report = report_new("compare");
    assert_non_null(report);
    assert_ok(context, compare_predictions(context, &predictions, metric_named(metric), &options,
                                           report, report_root(report)));
    assert_ok(context, report_finish(report, context));
    return report;
}

static double number_at(const Report *report, const char *path) {
    return assay_value_number(assay_value_find(assay_report_root(report), path));
}

static const char *text_at(const Report *report, const char *path) {
    return assay_value_text(assay_value_find(assay_report_root(report), path));
}

/* The first model alone is right on rows 0 to 5. */
static Predictions classified(const double *weights) {
    static const char *const names[] = {"no", "yes"};
    static const int32_t actual[ROWS] = {1, 1, 1, 1, 1, 1};
    static const int32_t never[ROWS] = {0};
    static const ModelOutputs models[] = {{.name = "a", .classes = actual},
                                          {.name = "b", .classes = never}};
    return (Predictions){.row_count = ROWS,
                         .actual = {.classes = actual, .class_names = names, .class_count = 2},
                         .weights = weights,
                         .model_count = 2,
                         .models = models};
}

static void classes_get_mcnemar(void **state) {
    Report *report = compare(*state, classified(NULL), "error", NULL);
    assert_string_equal(text_at(report, "design"), "items");
    assert_string_equal(text_at(report, "pairs.0.test"), "mcnemar-score");
    assert_close(number_at(report, "pairs.0.p"), erfc(sqrt(6.0 / 2)), 1e-12);
    assert_close(number_at(report, "pairs.0.difference.value"), -0.6, 1e-12);
    assay_report_free(report);
}

static void rows_without_weight_are_no_evidence(void **state) {
    static const double weights[ROWS] = {0, 0, 2, 2, 2, 2, 2, 2, 2, 2};
    Report *report = compare(*state, classified(weights), "accuracy", NULL);
    assert_string_equal(text_at(report, "pairs.0.test"), "mcnemar-score");
    assert_close(number_at(report, "pairs.0.p"), erfc(sqrt(4.0 / 2)), 1e-12);
    assay_report_free(report);
}

static void unequal_weights_are_respected(void **state) {
    static const double weights[ROWS] = {0, 1, 1, 1, 1, 1, 5, 5, 5, 5};
    Report *report = compare(*state, classified(weights), "accuracy", NULL);
    assert_string_equal(text_at(report, "pairs.0.test"), "skew-adjusted-t");
    assert_close(number_at(report, "pairs.0.difference.value"), 0.2, 1e-12);
    assay_report_free(report);
}

static void a_t_test_of_rmse_is_of_squared_errors(void **state) {
    static const double actual[] = {0, 0, 0};
    static const double far[] = {1, -2, 4};
    static const ModelOutputs models[] = {{.name = "a", .values = far},
                                          {.name = "b", .values = actual}};
    const Predictions predictions = {.row_count = 3,
                                     .actual = {.kind = TARGET_NUMBERS, .values = actual},
                                     .model_count = 2,
                                     .models = models};
    Report *report = compare(*state, predictions, "rmse", "paired-t");
    assert_string_equal(text_at(report, "metric"), "mse");
    assert_close(number_at(report, "pairs.0.difference.value"), 7, 1e-12);
    assert_close(number_at(report, "pairs.0.statistic"), 7 / __builtin_sqrt(63.0 / 3), 1e-12);
    assay_report_free(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(classes_get_mcnemar),
        TEST(rows_without_weight_are_no_evidence),
        TEST(unequal_weights_are_respected),
        TEST(a_t_test_of_rmse_is_of_squared_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
