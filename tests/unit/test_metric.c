/* Every metric in the catalog, held to its definition. */
#include "support.h"

#include "metric/catalog.h"
#include "metric/evaluator.h"
#include "sampled_outcomes.h"

#include <math.h>

enum { ROWS = 40 };

/* Every prediction against every truth. */
static ModelPredictions all_pairs(Context *context, const ModelPredictions *from) {
    const size_t classes = from->actual.class_count;
    const size_t count = from->count * from->count;
    double *numbers = test_memory(context, (3 + classes) * count, sizeof *numbers);
    int32_t *codes = test_memory(context, 2 * count, sizeof *codes);
    for (size_t pair = 0; pair < count; pair++) {
        const size_t truth = pair / from->count;
        const size_t said = pair % from->count;
        numbers[pair] = from->actual.values[truth];
        numbers[count + pair] = from->model.values[said];
        numbers[2 * count + pair] = from->weights[truth] * from->weights[said];
        codes[pair] = from->actual.classes[truth];
        codes[count + pair] = from->model.classes[said];
        for (size_t label = 0; label < classes; label++) {
            numbers[3 * count + pair * classes + label] =
                from->model.probabilities[said * classes + label];
        }
    }
    ModelPredictions pairs = {.count = count,
                              .actual = from->actual,
                              .weights = numbers + 2 * count,
                              .model = {.values = numbers + count,
                                        .classes = codes + count,
                                        .probabilities = numbers + 3 * count}};
    pairs.actual.values = numbers;
    pairs.actual.classes = codes;
    return pairs;
}

static Estimate measure(Context *context, const ModelPredictions *predictions,
                        const Metric *metric) {
    Estimate value;
    assert_ok(context, metrics_measure(context, predictions, (MetricList){&metric, 1}, &value));
    return value;
}

static void values_match_scikit_learn(void **state) {
    Context *context = *state;
    ModelPredictions predictions = {.count = 8,
                                    .actual = {.kind = TARGET_NUMBERS,
                                               .values = (double[]){3, -0.5, 2, 7, 4.5, 1, 0, 6},
                                               .classes = (int32_t[]){0, 1, 2, 0, 1, 2, 0, 1}},
                                    .model = {.values = (double[]){2.5, 1, 3, 8, 3, 2.25, -1, 4},
                                              .classes = (int32_t[]){0, 1, 0, 0, 2, 2, 0, 1}}};
    assert_close(measure(context, &predictions, metric_named("mse")).value, 1.6640625, 0);
    assert_close(measure(context, &predictions, metric_named("rmse")).value, sqrt(1.6640625),
                 1e-15);
    assert_close(measure(context, &predictions, metric_named("mae")).value, 1.21875, 0);
    predictions.actual.kind = TARGET_CLASSES;
    assert_close(measure(context, &predictions, metric_named("accuracy")).value, 0.75, 0);
    assert_close(measure(context, &predictions, metric_named("error")).value, 0.25, 0);
}

typedef void (*Check)(Context *context, const Metric *metric, ModelPredictions *predictions,
                      double *weights);

/* On weighted rows, some of weight 0, with two classes and with three. */
static void check_every_metric(Context *context, Check check) {
    for (size_t index = 0; index < 2 * metric_catalog.count; index++) {
        const Metric *metric = metric_at(index / 2);
        ModelPredictions predictions = sample_outcomes(context, ROWS, 2 + index % 2, 0);
        double weights[ROWS];
        for (size_t row = 0; row < ROWS; row++) {
            weights[row] = (double)(row % 4);
        }
        predictions.weights = weights;
        predictions.actual.kind = metric_target_kind(metric);
        if (metric->type->target <= OF_NUMBERS &&
            (metric->type->target != OF_TWO_CLASSES || predictions.actual.class_count == 2)) {
            check(context, metric, &predictions, weights);
        }
    }
}

static void check_no_information(Context *context, const Metric *metric,
                                 ModelPredictions *predictions, double *weights) {
    if (metric->type->traits & METRIC_READS_ORDER) {
        return;
    }
    weights[1] = 5;
    const ModelPredictions pairs = all_pairs(context, predictions);
    double value = 0;
    assert_ok(context, metric_no_information(context, predictions, metric, &value));
    const double tolerance = metric->type->no_information != NULL ? 1e-12 : 0.05; /* if simulated */
    assert_close(2 + value, 2 + measure(context, &pairs, metric).value, tolerance);
}

static void no_information_is_the_value_over_all_pairs(void **state) {
    check_every_metric(*state, check_no_information);
}

static void check_influence(Context *context, const Metric *metric, ModelPredictions *predictions,
                            double *weights) {
    if (metric->type->traits & METRIC_IS_STEPPED) {
        return;
    }
    const double step = 1e-5;
    MetricEvaluator evaluator;
    MeanSample sample;
    SampleSums sums;
    double influence[BLOCK_ROWS];
    assert_ok(context, evaluator_open(context, predictions, (MetricList){&metric, 1},
                                      FOR_RESAMPLING, &evaluator));
    assert_ok(context, evaluator_influence(context, &evaluator, metric, &sample));
    assert_ok(context, sample_sums(context, &sample, &sums));
    assert_int_equal(sample_block(&sample, 0, influence), ROWS);
    for (size_t row = 1; row < ROWS; row += 2) {
        weights[row] += step;
        const double above = measure(context, predictions, metric).value;
        weights[row] -= 2 * step;
        const double slope = (above - measure(context, predictions, metric).value) / (2 * step);
        weights[row] += step;
        assert_close(influence[row] - sums.mean - slope * sums.weight / sums.lighten, 0, 1e-6);
    }
}

static void influence_is_the_slope_in_a_rows_weight(void **state) {
    check_every_metric(*state, check_influence);
}

static void check_recount(Context *context, const Metric *metric, ModelPredictions *predictions,
                          double *weights) {
    MetricEvaluator evaluator;
    int32_t counts[ROWS];
    double value = 0;
    for (size_t row = 0; row < ROWS; row++) {
        counts[row] = (int32_t)(row % 3);
    }
    assert_ok(context, evaluator_open(context, predictions, (MetricList){&metric, 1},
                                      FOR_RESAMPLING, &evaluator));
    assert_ok(context, evaluator_recount(context, &evaluator, counts, &value));
    for (size_t row = 0; row < ROWS; row++) {
        weights[row] *= counts[row];
    }
    assert_true(isfinite(value) != 0);
    assert_close(value, measure(context, predictions, metric).value, 1e-12);
}

static void a_recount_multiplies_the_weights(void **state) {
    check_every_metric(*state, check_recount);
}

static void log_loss_has_the_librarys_logarithm(void **state) {
    Context *context = *state;
    double score = 1;
    const ModelPredictions predictions = {
        .count = 1,
        .actual = {.kind = TARGET_CLASSES,
                   .classes = (int32_t[]){1},
                   .class_count = 2,
                   .positive = 1},
        .model = {.scores = &score, .scores_are_probabilities = true}};
    for (int step = 0; step < 3000; step++) {
        score = exp(-pow(step / 950.0, 3));
        assert_close(measure(context, &predictions, metric_named("log_loss")).value, -log(score),
                     2e-15);
    }
    assert_false(has_note(context, "clipped"));
    score = 0;
    assert_close(measure(context, &predictions, metric_named("log_loss")).value, -log(1e-15),
                 2e-15);
    assert_true(has_note(context, "clipped"));
}

static void blocks_of_unlike_size_merge_into_the_plain_sums(void **state) {
    Context *context = *state;
    enum { MANY = 70001 };
    double *values = test_memory(context, MANY, sizeof *values);
    double *weights = test_memory(context, MANY, sizeof *weights);
    long double total = 0;
    long double mass = 0;
    long double squares = 0;
    for (size_t row = 0; row < MANY; row++) {
        values[row] = (double)row * (1 + sin((double)row));
        weights[row] = row / BLOCK_ROWS == 3 ? 0 : (double)(row % 7);
        total += weights[row] * values[row];
        mass += weights[row];
    }
    for (size_t row = 0; row < MANY; row++) {
        const long double residual = weights[row] * (values[row] - total / mass);
        squares += residual * residual;
    }
    SampleSums sums;
    const MeanSample sample = {.values = values, .count = MANY, .weights = weights};
    assert_ok(context, sample_sums(context, &sample, &sums));
    assert_close(sums.mean, (double)(total / mass), 1e-15);
    assert_close(sums.squared_residuals * pow(sums.unit / sums.lighten, 2), (double)squares, 1e-13);
}

static void what_cannot_be_measured_has_a_reason(void **state) {
    Context *context = *state;
    ModelPredictions predictions = {.count = 1,
                                    .actual = {.kind = TARGET_NUMBERS, .values = (double[]){1e200}},
                                    .model = {.values = (double[]){0}}};
    assert_non_null(measure(context, &predictions, metric_named("mse")).reason);
    assert_close(measure(context, &predictions, metric_named("rmse")).value, 1e200, 1e-15);
    predictions.actual.values = (double[]){1e-200};
    assert_non_null(measure(context, &predictions, metric_named("mse")).reason);
    assert_close(measure(context, &predictions, metric_named("rmse")).value, 1e-200, 1e-15);
    predictions.weights = (double[]){0};
    assert_string_equal(measure(context, &predictions, metric_named("mae")).reason,
                        "every row has weight 0");
    const double *values = NULL;
    assert_refused(context,
                   metric_row_values(context, &predictions, metric_named("error"), &values),
                   "error is for classes");
}

static void names_are_checked(void **state) {
    Context *context = *state;
    TextList names = {.items = (const char *[]){"MAE", "mse", "mae", "accuracy"}, .count = 3};
    MetricList metrics;
    assert_ok(context, metrics_parse(context, &names, (MetricList){0}, &metrics));
    assert_int_equal(metrics.count, 2);
    names.count = 4;
    assert_refused(context, metrics_parse(context, &names, (MetricList){0}, &metrics), "one kind");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(values_match_scikit_learn),
        TEST(influence_is_the_slope_in_a_rows_weight),
        TEST(a_recount_multiplies_the_weights),
        TEST(log_loss_has_the_librarys_logarithm),
        TEST(blocks_of_unlike_size_merge_into_the_plain_sums),
        TEST(no_information_is_the_value_over_all_pairs),
        TEST(what_cannot_be_measured_has_a_reason),
        TEST(names_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
