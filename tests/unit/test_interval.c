/* Intervals, held to statsmodels and SciPy, and to the properties that define them. */
#include "support.h"

#include "assay/arrays.h"
#include "base/cxx.h"
#include "base/random.h"
#include "commands/shared/inference.h"
#include "sampled_outcomes.h"

#include <math.h>

enum { ROWS = 8 };
static const double ACTUAL[ROWS] = {3, -0.5, 2, 7, 4.5, 1, 0, 6};
static const double PREDICTED[ROWS] = {2.5, 1, 3, 8, 3, 2.25, -1, 4};
static const double WEIGHTS[ROWS] = {1, 2, 0.5, 3, 1, 0, 2, 1.5};
static const int32_t CLUSTERS[ROWS] = {0, 0, 1, 1, 1, 3, 3, 0};
static const Scale FRACTION = {.name = "accuracy", .is_fraction = true, .maximum = 1};
static const Scale UNBOUNDED = {.name = "mean", .minimum = NAN, .maximum = NAN};
static const double WILSON_LOW_20_OF_20 = 0.8388748419472;

#define assert_bounds(estimate, name, expected_low, expected_high)                       \
    do {                                                                                 \
        assert_string_equal((estimate).method, name);                                    \
        assert_close((estimate).low, expected_low, 1e-11);                               \
        assert_close((estimate).high, expected_high, 1e-11);                             \
        assert_int_equal((estimate).reason != NULL, isnan((double)(expected_low)) != 0); \
    } while (0)

static Estimate on_arrays(const char *metric, const double *actual, const double *predicted,
                          const double *weights) {
    Estimate estimate;
    assert_int_equal(assay_metric(metric, actual, predicted, weights, ROWS, 0.95, &estimate, NULL),
                     ASSAY_OK);
    return estimate;
}

/* statsmodels' proportion_confint, but that Jeffreys' interval reaches an observed 0 or 1. */
static void proportions_match_statsmodels(void **state) {
    (void)state;
    static const struct {
        const char *method;
        uint64_t successes, trials;
        double level, low, high;
    } cases[] = {
        {"wilson", 12, 40, 0.95, 0.1807484522975, 0.4543001881814},
        {"wilson", 1, 3, 0.99, 0.04042662929608, 0.8557839849523},
        {"wilson", 999999000, 1000000000, 0.9, 0.9999989466148, 0.9999990506796},
        {"wilson", 0, 20, 0.95, 0, 0.1611251580528},
        {"wald", 12, 40, 0.95, 0.1579871174553, 0.4420128825447},
        {"wald", 1, 3, 0.99, 0, 1},
        {"exact", 12, 40, 0.95, 0.1656272043932, 0.4653162852541},
        {"exact", 1, 3, 0.99, 0.001669452186309, 0.958599849284},
        {"exact", 0, 20, 0.95, 0, 0.1684334709831},
        {"exact", 20, 20, 0.95, 0.8315665290169, 1},
        {"jeffreys", 12, 40, 0.95, 0.1756198057418, 0.4521583079892},
        {"jeffreys", 999999000, 1000000000, 0.9, 0.9999989469099, 0.9999990509531},
        {"jeffreys", 0, 20, 0.95, 0, 0.1166389829049},
        {"jeffreys", 20, 20, 0.95, 0.8833610170951, 1},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Estimate estimate;
        assert_int_equal(assay_proportion(cases[index].successes, cases[index].trials,
                                          cases[index].method, cases[index].level, &estimate, NULL),
                         ASSAY_OK);
        assert_bounds(estimate, cases[index].method, cases[index].low, cases[index].high);
    }
}

/* Rare events are Poisson, whose exact limits are chi-square quantiles. SciPy is no reference here:
 * for 1,000 failures in 1e9 its upper limit is below the observed share. */
static void exact_interval_is_right_for_huge_counts(void **state) {
    Context *context = *state;
    static const double counts[] = {1, 10, 999, 1000, 1001};
    for (int power = 9; power <= 12; power++) {
        const double trials = pow(10, power);
        for (size_t index = 0; index < COUNT_OF(counts); index++) {
            const double count = counts[index];
            const double low = chi_square_quantile(0.025, 2 * count) / 2 / trials;
            const double high = chi_square_quantile(0.975, 2 * count + 2) / 2 / trials;
            Estimate estimate;
            assert_ok(context, proportion_interval(context, count, trials, "exact", &estimate));
            assert_close(estimate.low, low, 1e-5);
            assert_close(estimate.high, high, 1e-5);
            assert_ok(context,
                      proportion_interval(context, trials - count, trials, "exact", &estimate));
            assert_close(estimate.low, 1 - high, 1e-12);
            assert_close(estimate.high, 1 - low, 1e-12);
        }
        Estimate half;
        assert_ok(context, proportion_interval(context, trials / 2, trials, "exact", &half));
        assert_close(half.high - half.low, normal_quantile(0.975) / sqrt(trials), 1e-4);
    }
}

static void every_proportion_has_width_within_range(void **state) {
    Context *context = *state;
    static const char *const methods[] = {"wilson", "wald", "exact", "jeffreys"};
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        for (int trials = 1; trials <= 12; trials++) {
            for (int count = 0; count <= trials; count++) {
                Estimate found;
                assert_ok(context,
                          proportion_interval(context, count, trials, methods[method], &found));
                assert_true(0 <= found.low && found.low <= found.value);
                assert_true(found.value <= found.high && found.high <= 1 && found.low < found.high);
            }
        }
    }
    assert_true(has_note(context, "zero-variance"));
}

static Estimate by_student(Context *context, const char *name, const double *weights) {
    const Metric *metric = metric_named(name);
    const ModelPredictions predictions = {.count = ROWS,
                                          .actual = {.kind = TARGET_NUMBERS, .values = ACTUAL},
                                          .model = {.values = PREDICTED},
                                          .weights = weights};
    const IntervalOptions options = {.method = "t"};
    Estimate estimate;
    assert_ok(context, estimate_on_rows(context, &predictions, (MetricList){&metric, 1}, &options,
                                        &estimate));
    return estimate;
}

/* scipy.stats.ttest_1samp(...).confidence_interval() */
static void means_match_scipy(void **state) {
    const Estimate mse = by_student(*state, "mse", NULL);
    const Estimate rmse = by_student(*state, "rmse", NULL);
    const Estimate mae = by_student(*state, "mae", NULL);
    assert_bounds(mse, "t", 0.6913548024908595, 2.6367701975091404);
    assert_bounds(rmse, "t", sqrt(mse.low), sqrt(mse.high));
    assert_bounds(mae, "t", 0.8409267443680997, 1.5965732556319003);
}

/* statsmodels' WLS on a constant, with cov_type "HC1" or "cluster" and use_t. */
static void weights_and_clusters_match_statsmodels(void **state) {
    Context *context = *state;
    const Metric *mae = metric_named("mae");
    const Column clusters = {.type = COLUMN_NOMINAL, .codes = CLUSTERS, .level_count = 4};
    ModelPredictions predictions = {.count = ROWS,
                                    .actual = {.kind = TARGET_NUMBERS, .values = ACTUAL},
                                    .model = {.values = PREDICTED},
                                    .clusters = &clusters};
    const MetricList list = {&mae, 1};
    IntervalOptions options = {.method = "t"};
    Estimate estimate = by_student(context, "mae", WEIGHTS);
    assert_bounds(estimate, "t", 0.8160871367116459, 1.6384583178338081);
    assert_ok(context, estimate_on_rows(context, &predictions, list, &options, &estimate));
    assert_bounds(estimate, "cluster-t", 0.9410488658253714, 1.4964511341746283);
    predictions.weights = WEIGHTS;
    assert_ok(context, estimate_on_rows(context, &predictions, list, &options, &estimate));
    assert_bounds(estimate, "cluster-t", 0.6534170482920981, 1.8011284062533561);
    options.method = "exact";
    assert_refused(context, estimate_on_rows(context, &predictions, list, &options, &estimate),
                   "is for a proportion");
}

static void a_weighted_share_uses_the_effective_count(void **state) {
    (void)state;
    const double actual[ROWS] = {0, 1, 2, 0, 1, 2, 0, 1};
    const double predicted[ROWS] = {0, 1, 0, 0, 2, 2, 0, 1};
    const Estimate estimate = on_arrays("accuracy", actual, predicted, WEIGHTS);
    assert_close(estimate.value, 9.5 / 11, 1e-15);
    assert_bounds(estimate, "exact", (0.370282523356473),
                  (0.998713838218775)); /* scipy.stats.beta */
}

static void scale_changes_nothing(void **state) {
    (void)state;
    static const double factors[] = {1e-200, 1e200};
    static const char *const metrics[] = {"rmse", "mae"};
    for (size_t index = 0; index < 4; index++) {
        const double factor = factors[index / 2];
        double scaled[3][ROWS];
        for (size_t row = 0; row < ROWS; row++) {
            scaled[0][row] = ACTUAL[row] * factor;
            scaled[1][row] = PREDICTED[row] * factor;
            scaled[2][row] = WEIGHTS[row] * factor;
        }
        const Estimate plain = on_arrays(metrics[index % 2], ACTUAL, PREDICTED, WEIGHTS);
        const Estimate found = on_arrays(metrics[index % 2], scaled[0], scaled[1], scaled[2]);
        assert_bounds(found, "adjusted-t", plain.low * factor, plain.high * factor);
    }
}

static Estimate over_splits(Context *context, const double *values, const Resampling *resampling,
                            Scale scale) {
    Estimate found;
    assert_ok(context,
              estimate_mean(context, splits_statistic(values, resampling->split_count, scale),
                            (SamplingDesign){.resampling = resampling}, NULL, &found));
    return found;
}

static Status mean_of_items(Context *context, const double *values, size_t count,
                            const int32_t *clusters, size_t cluster_count, Scale scale,
                            Estimate *found) {
    const Scores scores = {.scale = scale,
                           .model_count = 1,
                           .task_count = count,
                           .design = {.clusters = clusters, .cluster_count = cluster_count},
                           .repeat_count = 1,
                           .values = values};
    return estimate_scores(context, &scores, 0, NULL, found);
}

static void splits_get_the_corrected_t(void **state) {
    const double values[] = {0.8, 0.9, NAN, 0.85, 0.7, 0.95};
    Resampling resampling = {.split_count = 6, .folds = 6, .test_ratio = 0.25, .tested_rows = 20};
    Estimate estimate = over_splits(*state, values, &resampling, UNBOUNDED);
    assert_bounds(estimate, "corrected-t", 0.6608708708925015, 1.0191291291074986);
    estimate = over_splits(*state, values, &resampling, FRACTION);
    assert_bounds(estimate, "corrected-t", 0.6608708708925015, 1);

    const double steady[] = {0.3, 0.31, 0.29, 0.3, 0.3, 0.3};
    const Resampling of_forty = {.split_count = 6, .test_ratio = 0.2, .tested_rows = 40};
    estimate = over_splits(*state, steady, &of_forty, FRACTION);
    assert_bounds(estimate, "wilson", 0.1807484522975, 0.4543001881814);

    const double perfect[] = {1, 1, 1, 1, 1, 1};
    estimate = over_splits(*state, perfect, &resampling, FRACTION);
    assert_bounds(estimate, "wilson", WILSON_LOW_20_OF_20, 1);
    estimate = over_splits(*state, perfect, &resampling, UNBOUNDED);
    assert_bounds(estimate, "corrected-t", NAN, NAN);

    const Resampling grouped = {.split_count = 6, .tested_rows = 500, .tested_groups = 20};
    estimate = over_splits(*state, perfect, &grouped, FRACTION);
    assert_bounds(estimate, "wilson", WILSON_LOW_20_OF_20, 1);

    resampling.split_count = 1;
    estimate = over_splits(*state, values, &resampling, FRACTION);
    assert_close(estimate.value, 0.8, 0);
    assert_bounds(estimate, "corrected-t", NAN, NAN);
}

static void equal_values_never_claim_certainty(void **state) {
    Context *context = *state;
    double ones[40];
    double hundreds[40];
    int32_t pairs[40];
    for (int32_t row = 0; row < 40; row++) {
        ones[row] = 1;
        hundreds[row] = 100;
        pairs[row] = row / 2;
    }
    Estimate found;
    assert_ok(context, mean_of_items(context, ones, 20, NULL, 0, UNBOUNDED, &found));
    assert_bounds(found, "wilson", WILSON_LOW_20_OF_20, 1);
    assert_ok(context, mean_of_items(context, ones, 40, pairs, 20, UNBOUNDED, &found));
    assert_bounds(found, "wilson", WILSON_LOW_20_OF_20, 1);
    assert_ok(context,
              mean_of_items(context, hundreds, 20, NULL, 0, (Scale){.maximum = 100}, &found));
    assert_bounds(found, "gaffke", 100 * pow(0.025, 1.0 / 20), 100);
    assert_ok(context,
              mean_of_items(context, hundreds, 20, NULL, 0, (Scale){.maximum = INFINITY}, &found));
    assert_bounds(found, "adjusted-t", NAN, NAN);
    assert_ok(context, mean_of_items(context, ones, 2, pairs, 20, UNBOUNDED, &found));
    assert_bounds(found, "cr2", NAN, NAN);
    assert_ok(context, mean_of_items(context, ones, 0, NULL, 0, UNBOUNDED, &found));
    assert_true(isnan(found.value) && found.reason != NULL);
}

static void clustered_interval_covers_the_truth(void **state) {
    Context *context = *state;
    enum { SAMPLES = 1000, GROUPS = 12, SIZE = 5, COUNT = GROUPS * SIZE };
    Random random = random_stream(1, "coverage", 0);
    int covered = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double values[COUNT];
        int32_t clusters[COUNT];
        double shared = 0;
        for (int32_t row = 0; row < COUNT; row++) {
            shared = row % SIZE == 0 ? random_normal(&random) : shared;
            values[row] = 1e9 + shared + random_normal(&random);
            clusters[row] = row / SIZE;
        }
        Estimate found;
        assert_ok(context,
                  mean_of_items(context, values, COUNT, clusters, GROUPS, UNBOUNDED, &found));
        covered += found.low <= 1e9 && 1e9 <= found.high;
    }
    assert_in_range(covered, 930, 970);
}

static void public_calls_refuse_bad_arguments(void **state) {
    Context *context = *state;
    Error *error = context->error;
    const double gap[] = {1, NAN};
    Estimate out;
    assert_refused(context, assay_proportion(3, 2, NULL, 0.95, &out, error), "more successes");
    assert_refused(context, assay_proportion(0, 0, NULL, 0.95, &out, error), "one trial");
    assert_refused(context, assay_proportion(1, UINT64_MAX, "exact", 0.95, &out, error), "wilson");
    assert_refused(context, assay_proportion(1, 2, NULL, 95, &out, error), "level");
    assert_refused(context, assay_proportion(1, 2, "wilsen", 0.95, &out, error), "'wilson'");
    assert_refused(context, assay_proportion(1, 2, NULL, 0.95, NULL, error), "NULL");
    assert_refused(context, assay_metric("mae", ACTUAL, gap, NULL, 2, 0.95, &out, error),
                   "predicted[1] is missing");
    assert_refused(context, assay_metric("mae", ACTUAL, ACTUAL, ACTUAL, 2, 0.95, &out, error),
                   "weights[1] is negative");
    assert_refused(context, assay_metric("error", ACTUAL, ACTUAL, NULL, 2, 0.95, &out, error),
                   "actual[1] is -0.5");
    assert_refused(context, assay_metric("mae", ACTUAL, ACTUAL, NULL, 0, 0.95, &out, error),
                   "rows");
    assert_true(isnan(out.value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(proportions_match_statsmodels),
        TEST(exact_interval_is_right_for_huge_counts),
        TEST(every_proportion_has_width_within_range),
        TEST(means_match_scipy),
        TEST(weights_and_clusters_match_statsmodels),
        TEST(a_weighted_share_uses_the_effective_count),
        TEST(scale_changes_nothing),
        TEST(splits_get_the_corrected_t),
        TEST(equal_values_never_claim_certainty),
        TEST(clustered_interval_covers_the_truth),
        TEST(public_calls_refuse_bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
