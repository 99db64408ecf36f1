/* Every metric in the catalog, held to its definition. */
#include "support.h"

#include "base/random.h"
#include "metric/metric.h"

#include <math.h>

enum { ROWS = 24, CLASSES = 3 };

/* Rows that serve either problem, with many ties and some weights of 0. */
static Outcomes random_outcomes(Context *context, const Metric *metric) {
    Random random = random_stream(1, "outcomes", 0);
    double *numbers = test_memory(context, 3 * (size_t)ROWS, sizeof *numbers);
    int32_t *classes = test_memory(context, 2 * (size_t)ROWS, sizeof *classes);
    double *weights = numbers + 2 * (size_t)ROWS;
    for (size_t index = 0; index < 2 * (size_t)ROWS; index++) {
        numbers[index] = 1e9 + random_below(&random, 12) / 4.0;
        classes[index] = (int32_t)random_below(&random, CLASSES);
        weights[index % ROWS] = random_below(&random, 4);
    }
    return (Outcomes){.count = ROWS,
                      .actual = {.problem = metric_problem(metric),
                                 .values = numbers,
                                 .classes = classes,
                                 .class_count = CLASSES},
                      .model = {.values = numbers + ROWS, .classes = classes + ROWS},
                      .weights = weights};
}

/* Row i holds the truth of actual_rows[i] and the prediction for predicted_rows[i]. */
static Outcomes pair_rows(Context *context, const Outcomes *from, const size_t *actual_rows,
                          const size_t *predicted_rows, size_t count) {
    double *numbers = test_memory(context, 2 * count, sizeof *numbers);
    int32_t *classes = test_memory(context, 2 * count, sizeof *classes);
    for (size_t row = 0; row < count; row++) {
        numbers[row] = from->actual.values[actual_rows[row]];
        classes[row] = from->actual.classes[actual_rows[row]];
        numbers[count + row] = from->model.values[predicted_rows[row]];
        classes[count + row] = from->model.classes[predicted_rows[row]];
    }
    Outcomes paired = {.count = count,
                       .actual = from->actual,
                       .model = {.values = numbers + count, .classes = classes + count}};
    paired.actual.values = numbers;
    paired.actual.classes = classes;
    return paired;
}

static Estimate measure(Context *context, const Outcomes *outcomes, const Metric *metric) {
    Estimate value;
    assert_ok(context, metrics_measure(context, outcomes, (MetricList){&metric, 1}, &value));
    return value;
}

static const Metric *named(const char *name) {
    return (const Metric *)catalog_lookup(&metric_catalog, name);
}

static void values_match_scikit_learn(void **state) {
    Context *context = *state;
    Outcomes outcomes = {.count = 8,
                         .actual = {.problem = PROBLEM_REGRESSION,
                                    .values = (double[]){3, -0.5, 2, 7, 4.5, 1, 0, 6},
                                    .classes = (int32_t[]){0, 1, 2, 0, 1, 2, 0, 1}},
                         .model = {.values = (double[]){2.5, 1, 3, 8, 3, 2.25, -1, 4},
                                   .classes = (int32_t[]){0, 1, 0, 0, 2, 2, 0, 1}}};
    assert_close(measure(context, &outcomes, named("mse")).value, 1.6640625, 0);
    assert_close(measure(context, &outcomes, named("rmse")).value, sqrt(1.6640625), 1e-15);
    assert_close(measure(context, &outcomes, named("mae")).value, 1.21875, 0);
    outcomes.actual.problem = PROBLEM_CLASSIFICATION;
    assert_close(measure(context, &outcomes, named("accuracy")).value, 0.75, 0);
    assert_close(measure(context, &outcomes, named("error")).value, 0.25, 0);
}

static void weights_equal_repeated_rows_in_any_order(void **state) {
    Context *context = *state;
    for (size_t index = 0; index < metric_catalog.count; index++) {
        const Metric *metric = (const Metric *)metric_catalog.entries[index];
        const Outcomes weighted = random_outcomes(context, metric);
        size_t rows[3 * ROWS];
        size_t count = 0;
        for (size_t row = ROWS; row-- > 0;) {
            for (int copy = 0; copy < (int)weighted.weights[row]; copy++) {
                rows[count++] = row;
            }
        }
        const Outcomes repeated = pair_rows(context, &weighted, rows, rows, count);
        const double value = measure(context, &weighted, metric).value;
        assert_close(value, measure(context, &repeated, metric).value, 1e-14);
        assert_true(metric->minimum < value && value < metric->maximum);
    }
}

static void no_information_is_the_value_over_all_pairs(void **state) {
    Context *context = *state;
    enum { PAIRS = ROWS * ROWS };
    for (size_t index = 0; index < metric_catalog.count; index++) {
        const Metric *metric = (const Metric *)metric_catalog.entries[index];
        const Outcomes outcomes = random_outcomes(context, metric);
        size_t actual_rows[PAIRS];
        size_t predicted_rows[PAIRS];
        double weights[PAIRS];
        for (size_t pair = 0; pair < PAIRS; pair++) {
            actual_rows[pair] = pair / ROWS;
            predicted_rows[pair] = pair % ROWS;
            weights[pair] = outcomes.weights[pair / ROWS] * outcomes.weights[pair % ROWS];
        }
        Outcomes pairs = pair_rows(context, &outcomes, actual_rows, predicted_rows, PAIRS);
        pairs.weights = weights;
        double value = 0;
        assert_ok(context, metric_no_information(context, &outcomes, metric, &value));
        assert_close(value, measure(context, &pairs, metric).value, 1e-7);
    }
}

static void what_cannot_be_measured_has_a_reason(void **state) {
    Context *context = *state;
    Outcomes outcomes = {.count = 1,
                         .actual = {.problem = PROBLEM_REGRESSION, .values = (double[]){1e200}},
                         .model = {.values = (double[]){0}}};
    assert_non_null(measure(context, &outcomes, named("mse")).reason);
    assert_close(measure(context, &outcomes, named("rmse")).value, 1e200, 1e-15);
    outcomes.weights = (double[]){0};
    assert_string_equal(measure(context, &outcomes, named("mae")).reason, "every row has weight 0");
    const double *values = NULL;
    assert_refused(context, metric_row_values(context, &outcomes, named("error"), &values),
                   "error is for classes");
}

static void names_are_checked(void **state) {
    Context *context = *state;
    TextList names = {.items = (const char *[]){"MAE", "mse", "mae", "accuracy"}, .count = 3};
    MetricList metrics;
    assert_ok(context, metrics_parse(context, &names, &metrics));
    assert_int_equal(metrics.count, 2);
    names.count = 4;
    assert_refused(context, metrics_parse(context, &names, &metrics), "one kind");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(values_match_scikit_learn),
        TEST(weights_equal_repeated_rows_in_any_order),
        TEST(no_information_is_the_value_over_all_pairs),
        TEST(what_cannot_be_measured_has_a_reason),
        TEST(names_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
