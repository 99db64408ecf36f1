/* Tests of differences, held to their peers and to brute force, and what all in the catalog owe. */
#include "support.h"

#include "../reference/comparisons/expected.h"
#include "base/random.h"
#include "commands/shared/inference.h"
#include "infer/power.h"
#include "infer/refits.h"
#include "infer/tests/tests.h"
#include "sampled_outcomes.h"
#include <math.h>
#include <stdlib.h>

enum { FOLD_COUNT = 10, ROWS = COUNT_OF(ACTUAL), MODELS = 4 };

static const double TOLERANCE = 1e-10;
static const Resampling TEN_FOLDS = {.split_count = 10, .folds = 10, .test_ratio = 1.0 / 9};
static const Resampling FIVE_BY_TWO = {.split_count = 10, .folds = 2, .test_ratio = 1};

static Scores scores_of(TaskKind kind, const double *values, size_t models, size_t tasks) {
    return (Scores){.scale = {.minimum = NAN, .maximum = NAN},
                    .model_count = models,
                    .task_kind = kind,
                    .task_count = tasks,
                    .repeat_count = 1,
                    .values = values,
                    .design.resampling = kind == TASK_FOLD ? &FIVE_BY_TWO : NULL};
}

static Inference run_pair(Context *context, const char *name, ComparisonData data, size_t a,
                          size_t b) {
    const Method *test;
    Inference result;
    assert_ok(context, choose_test(context, name, &data, &test));
    assert_ok(context, prepare_test(context, test, NULL, &data));
    assert_ok(context, test_pair(context, test, &data, a, b, &result));
    return result;
}

static Inference run(Context *context, const char *name, ComparisonData data) {
    return run_pair(context, name, data, 0, 1);
}

static void assert_result(Inference result, const double *statistic_and_p) {
    assert_close(result.statistic, statistic_and_p[0], TOLERANCE);
    assert_close(result.p, statistic_and_p[1], TOLERANCE);
}

static void assert_posterior(Posterior found, Posterior expected, double margin) {
    assert_close(found.a_greater - expected.a_greater, 0, margin);
    assert_close(found.equivalent - expected.equivalent, 0, margin);
    assert_close(found.b_greater - expected.b_greater, 0, margin);
}

static const int32_t *clusters_of(Context *context, size_t count, size_t size) {
    int32_t *codes = test_memory(context, count, sizeof *codes);
    for (size_t index = 0; index < count; index++) {
        codes[index] = (int32_t)(index / size);
    }
    return codes;
}

static void unpaired_tests_equal_scipy_and_statsmodels(void **state) {
    Context *context = *state;
    double values[COUNT_OF(FOLDS)];
    for (size_t cell = 0; cell < COUNT_OF(FOLDS); cell++) {
        values[cell] = cell < FOLD_COUNT + 6 ? FOLDS[cell] : (double)NAN;
    }
    const Resampling sides[] = {TEN_FOLDS, {.split_count = 6, .folds = 6, .test_ratio = 0.2}};
    Scores scores = scores_of(TASK_FOLD, values, 2, FOLD_COUNT);
    ComparisonData data = {.scores = &scores, .unpaired = true, .resamplings = sides};
    assert_result(run(context, NULL, data), CORRECTED_WELCH);
    const Inference plain = run(context, "welch", data);
    assert_result(plain, WELCH);
    assert_close(plain.estimate.low, WELCH[2], TOLERANCE);
    assert_close(plain.estimate.high, WELCH[3], TOLERANCE);
    const Method *test;
    assert_refused(context, choose_test(context, "paired-t", &data, &test), "same items");
    scores.task_kind = TASK_ITEM;
    scores.design.clusters = clusters_of(context, FOLD_COUNT, 2);
    scores.design.cluster_count = FOLD_COUNT / 2;
    assert_result(run(context, NULL, data), CLUSTER_WELCH);
    scores.design.clusters = clusters_of(context, FOLD_COUNT, 6);
    assert_true(isnan(run(context, NULL, data).p));
}

static void tests_on_folds_equal_their_definitions_and_baycomp(void **state) {
    Context *context = *state;
    Scores scores = scores_of(TASK_FOLD, FOLDS, 2, FOLD_COUNT);
    const ComparisonData data = {.scores = &scores, .rope = 0.01};
    assert_result(run(context, "5x2cv-t", data), FIVE_BY_TWO_T);
    assert_result(run(context, "5x2cv-f", data), FIVE_BY_TWO_F);
    scores.design.resampling = &TEN_FOLDS;
    const Method *test;
    assert_refused(context, choose_test(context, "5x2cv-f", &data, &test), "two folds");
    assert_refused(context, choose_test(context, "delong", &data, &test), "AUC");
    assert_posterior(run(context, "bayes", data).posterior,
                     (Posterior){CORRELATED_T[0], CORRELATED_T[1], CORRELATED_T[2]}, TOLERANCE);
}

static void tests_across_data_sets_equal_scipy_and_baycomp(void **state) {
    Context *context = *state;
    Scores scores = scores_of(TASK_DATASET, DATA_SETS, MODELS, COUNT_OF(DATA_SETS) / MODELS);
    ComparisonData data = {.scores = &scores, .has_baseline = true};
    assert_result(run_pair(context, "sign", data, 0, 2), SIGN);
    assert_result(run_pair(context, "nemenyi", data, 0, 2), NEMENYI);
    assert_result(run_pair(context, "bonferroni-dunn", data, 0, 2), DUNN);
    assert_ok(context, prepare_test(context, &bonferroni_dunn_test, NULL, &data));
    assert_close(bonferroni_dunn_test.critical_difference(&data, 0.95), DUNN[2], TOLERANCE);
    data.has_baseline = false;
    assert_close(run_pair(context, "bonferroni-dunn", data, 0, 2).p, 2 * DUNN[1], TOLERANCE);
    scores.scale.lower_is_better = true; /* a still has the greater scores */
    assert_result(run_pair(context, "nemenyi", data, 0, 2), NEMENYI);

    const double sampling_error = 0.008;
    assert_posterior(run(context, "bayes", data).posterior,
                     (Posterior){SIGNED_RANK_WITHOUT_ROPE[0], 0, SIGNED_RANK_WITHOUT_ROPE[1]},
                     sampling_error);
    data.rope = 1;
    assert_posterior(run(context, "bayes", data).posterior,
                     (Posterior){SIGNED_RANK[0], SIGNED_RANK[1], SIGNED_RANK[2]}, sampling_error);
}

static void distributions_and_cochran_equal_scipy_and_statsmodels(void **state) {
    (void)state;
    for (const double *row = RANGES; row < RANGES + COUNT_OF(RANGES); row += 3) {
        assert_close(normal_range_upper(row[0], row[1]), row[2], 1e-7);
    }
    assert_close(normal_range_upper(30, 2), erfc(15), TOLERANCE);
    for (const double *row = COINS; row < COINS + COUNT_OF(COINS); row += 3) {
        assert_close(mcnemar_from_counts((size_t)row[0], (size_t)row[1], 10000000, 0.95).p, row[2],
                     TOLERANCE);
    }
    double passes[COUNT_OF(DATA_SETS)];
    for (size_t cell = 0; cell < COUNT_OF(passes); cell++) {
        passes[cell] = DATA_SETS[cell] > 4;
    }
    const Scores scores = scores_of(TASK_ITEM, passes, MODELS, COUNT_OF(passes) / MODELS);
    assert_close(cochran_test(&scores).statistic, COCHRAN[0], TOLERANCE);
    assert_close(cochran_test(&scores).p, COCHRAN[1], TOLERANCE);
}

/* Counts the signings of whole numbers by their total. */
static double p_of_signings(Context *context, const int *steps, size_t count) {
    int total = 0;
    int observed = 0;
    for (size_t i = 0; i < count; i++) {
        total += abs(steps[i]);
        observed += steps[i];
    }
    double *ways = test_memory(context, (size_t)total + 1, sizeof *ways);
    ways[0] = 1;
    for (size_t i = 0; i < count; i++) {
        for (int sum = total; sum >= abs(steps[i]); sum--) {
            ways[sum] += ways[sum - abs(steps[i])];
        }
    }
    double extreme = 0;
    for (int sum = 0; sum <= total; sum++) {
        extreme += abs(2 * sum - total) >= abs(observed) ? ways[sum] : 0;
    }
    return ldexp(extreme, -(int)count);
}

static void permutation_equals_counting(void **state) {
    Context *context = *state;
    static const struct {
        size_t count;
        size_t cluster_size;
        int reach;
        bool is_exact;
    } kinds[] = {{3, 1, 2, true},   {12, 1, 50, true},  {32, 1, 9000, true},  {300, 1, 1, true},
                 {300, 1, 4, true}, {300, 10, 3, true}, {70, 1, 30000, false}};
    for (size_t trial = 0; trial < 4 * COUNT_OF(kinds); trial++) {
        Random random = random_stream(1, "permutation", trial);
        const size_t kind = trial % COUNT_OF(kinds);
        const size_t count = kinds[kind].count;
        const size_t size = kinds[kind].cluster_size;
        const int reach = kinds[kind].reach;
        double *values = test_memory(context, 2 * count, sizeof *values);
        double *weights = test_memory(context, count, sizeof *weights);
        int *steps = test_memory(context, count, sizeof *steps);
        for (size_t task = 0; task < count; task++) {
            const int step = (int)random_below(&random, 2 * (uint32_t)reach + 1) - reach;
            const int weight = size > 1 ? 1 + (int)(task % 3) : 1;
            const double base = random_below(&random, 100) + (trial % 4 == 0 ? 1e11 : 0);
            values[task] = (base + step) / 100;
            values[count + task] = base / 100;
            weights[task] = weight / 7.0;
            steps[task / size] += weight * step;
        }
        Scores scores = scores_of(TASK_ITEM, values, 2, count);
        scores.design.clusters = size > 1 ? clusters_of(context, count, size) : NULL;
        scores.design.cluster_count = count / size;
        const Inference result =
            run(context, "permutation", (ComparisonData){.scores = &scores, .weights = weights});
        const double expected = p_of_signings(context, steps, count / size);
        assert_int_equal(result.resamples == 0, kinds[kind].is_exact);
        assert_close(result.p - expected, 0, kinds[kind].is_exact ? TOLERANCE : 0.02);
    }
}

static void a_sampled_p_value_counts_the_observed_outcome(void **state) {
    double values[200] = {0};
    for (size_t task = 0; task < 100; task++) {
        values[task] = sqrt((double)task + 1);
    }
    for (size_t task = 0; task < 100; task += 6) {
        values[task] *= -1;
    }
    const Scores scores = scores_of(TASK_ITEM, values, 2, 100);
    const ComparisonData data = {.scores = &scores, .resamples = 99};
    assert_close(run(*state, "permutation", data).p, 0.01, 0);
}

/* Two models' scores and classes, or with a `scale`, their predicted numbers. */
static Predictions predictions_of(Context *context, size_t cluster_size, double scale) {
    int32_t *classes = test_memory(context, 3 * (size_t)ROWS, sizeof *classes);
    double *values = test_memory(context, 3 * (size_t)ROWS, sizeof *values);
    for (size_t cell = 0; cell < 3 * (size_t)ROWS; cell++) {
        const double value = cell < ROWS ? ACTUAL[cell] : OUTPUTS[cell - ROWS];
        classes[cell] = value > 0;
        values[cell] = value * scale;
    }
    ModelOutputs *models = test_memory(context, 2, sizeof *models);
    for (size_t model = 0; model < 2; model++) {
        models[model] = scale > 0 ? (ModelOutputs){.values = values + (model + 1) * ROWS}
                                  : (ModelOutputs){.scores = OUTPUTS + model * ROWS,
                                                   .classes = classes + (model + 1) * ROWS};
    }
    Column *clusters = test_memory(context, 1, sizeof *clusters);
    clusters->codes = clusters_of(context, ROWS, cluster_size);
    clusters->level_count = ROWS / cluster_size;
    const Target numbers = {.kind = TARGET_NUMBERS, .values = values};
    const Target labels = {
        .kind = TARGET_CLASSES, .classes = classes, .class_count = 2, .positive = 1};
    return (Predictions){.row_count = ROWS,
                         .actual = scale > 0 ? numbers : labels,
                         .clusters = cluster_size > 1 ? clusters : NULL,
                         .model_count = 2,
                         .models = models};
}

static ComparisonData comparison_data_on(const char *metric, const Predictions *predictions) {
    return (ComparisonData){.metric = metric_named(metric), .predictions = predictions};
}

static void delong_equals_proc(void **state) {
    Context *context = *state;
    Predictions predictions = predictions_of(context, 1, 0);
    ComparisonData data = comparison_data_on("auc", &predictions);
    const Inference result = run(context, "delong", data);
    assert_result(result, DELONG);
    assert_close(result.estimate.low, DELONG[2], TOLERANCE);
    assert_close(result.estimate.high, DELONG[3], TOLERANCE);
    assert_close(detectable_shift(result.df, 0.05, USUAL_POWER), 2.80158, 1e-5);

    const ModelPredictions one_model = model_predictions(&predictions, 1);
    Estimate alone;
    assert_ok(context, prepare_test(context, &delong_test, NULL, &data));
    assert_ok(context,
              estimate_on_rows(context, &one_model, (MetricList){&data.metric, 1}, NULL, &alone));
    assert_close(data.measured[1].own.estimate.low, alone.low, TOLERANCE);
    predictions.actual.classes = test_memory(context, ROWS, sizeof(int32_t));
    assert_non_null(run(context, NULL, data).reason);
}

static void errors_of_metrics_equal_derivatives_and_resampling(void **state) {
    Context *context = *state;
    Predictions predictions = predictions_of(context, 4, 0);
    predictions.weights = WEIGHTS;
    const ComparisonData auc = comparison_data_on("auc", &predictions);
    ComparisonData f1 = comparison_data_on("f1", &predictions);
    assert_close(run(context, "delong", auc).standard_error, SANDWICH_ERRORS[0], 1e-7);
    assert_close(run(context, "delta", f1).standard_error, SANDWICH_ERRORS[1], 1e-7);
    predictions = predictions_of(context, 1, 0);
    assert_close(run(context, "bootstrap", f1).standard_error, BOOTSTRAP_ERRORS[0], 0.05);
    predictions = predictions_of(context, 8, 0);
    assert_close(run(context, "bootstrap", f1).standard_error, BOOTSTRAP_ERRORS[1], 0.05);
    assert_close(run(context, "permutation", auc).p, SWAPS[0], TOLERANCE);
    assert_close(run(context, "permutation", f1).p, SWAPS[1], TOLERANCE);

    const Method *test;
    predictions.row_count = 1000000;
    assert_ok(context, choose_test(context, NULL, &f1, &test));
    assert_ptr_equal(test, &wild_cluster_test);
    assert_refused(context, choose_test(context, "delong", &f1, &test), "only for AUC");
}

static void a_metric_with_only_a_value_is_tested_by_resampling(void **state) {
    Context *context = *state;
    MetricType type = *metric_named("f1")->type;
    type.influence = NULL;
    type.traits = 0;
    const Metric bare = metric_of_type(&type);
    Predictions predictions = predictions_of(context, 8, 0);
    const ComparisonData data = {.metric = &bare, .predictions = &predictions};
    assert_close(run(context, NULL, data).standard_error, BOOTSTRAP_ERRORS[1], 0.05);
    const Inference swapped = run(context, "permutation", data);
    assert_close(swapped.p, SWAPS[1], TOLERANCE);
    assert_string_equal(swapped.estimate.method, "cluster-bootstrap-error");
    predictions.weights = WEIGHTS;
    assert_close(run(context, NULL, data).p,
                 run(context, "bootstrap", comparison_data_on("f1", &predictions)).p, 0);

    const Method *test;
    predictions.row_count = 1000000;
    assert_ok(context, choose_test(context, NULL, &data, &test));
    assert_ptr_equal(test, &bootstrap_test);
    assert_refused(context, choose_test(context, "cr2", &data, &test), "needs a formula");
}

static void a_metric_with_only_a_value_allows_for_time_order(void **state) {
    Context *context = *state;
    enum { COUNT = 600, PERIODS = 300 };
    MetricType type = *metric_named("r2")->type;
    type.influence = NULL;
    const Metric bare = metric_of_type(&type);
    double(*values)[COUNT] = test_memory(context, 3, sizeof *values);
    Random random = random_stream(1, "errors", 0);
    double errors[2] = {0};
    for (size_t row = 0; row < COUNT; row++) {
        values[2][row] = 5 * random_normal(&random);
        for (size_t model = 0; model < 2; model++) {
            errors[model] = 0.9 * errors[model] + random_normal(&random);
            values[model][row] = values[2][row] + errors[model];
        }
    }
    const ModelOutputs models[] = {{.name = "a", .values = values[0]},
                                   {.name = "b", .values = values[1]}};
    const Predictions predictions = {.row_count = COUNT,
                                     .actual = {.kind = TARGET_NUMBERS, .values = values[2]},
                                     .models = models,
                                     .model_count = 2,
                                     .periods = clusters_of(context, COUNT, COUNT / PERIODS),
                                     .period_count = PERIODS};
    ComparisonData data[] = {comparison_data_on("r2", &predictions),
                             {.metric = &bare, .predictions = &predictions}};
    const Inference found = run(context, NULL, data[1]);
    assert_ptr_equal(found.method, &diebold_mariano_test);
    assert_close(found.standard_error, run(context, NULL, data[0]).standard_error, 0.05);
    assert_true(found.standard_error > 2 * run(context, "bootstrap", data[1]).standard_error);
    for (size_t index = 0; index < 2; index++) {
        assert_ok(context, prepare_test(context, found.method, NULL, &data[index]));
        assert_string_equal(data[index].measured[0].own.estimate.method, "long-run");
    }
    assert_close(data[1].measured[0].own.estimate.low, data[0].measured[0].own.estimate.low, 0.01);
}

static Posterior posterior_or_zero(Inference result) {
    return result.method->abilities & GIVES_POSTERIOR ? result.posterior : (Posterior){0};
}

/* `contests` holds one comparison at three scales. False if the test does not suit it. */
static bool conforms(Context *context, const Method *test, const ComparisonData contests[3]) {
    const char *name = test->entry.name;
    if (choose_test(context, name, &contests[0], &test) != ASSAY_OK) {
        return false;
    }
    const bool has_p = !(test->abilities & GIVES_POSTERIOR);
    const Inference forward = run(context, name, contests[0]);
    const Posterior chances = posterior_or_zero(forward);
    assert_true(has_p ? forward.p > 0 && forward.p <= 1 : forward.reason != NULL);
    assert_close(chances.a_greater + chances.equivalent + chances.b_greater, !has_p, TOLERANCE);
    assert_true(forward.estimate.low < forward.estimate.value);
    assert_true(forward.estimate.value < forward.estimate.high);

    const Inference backward = run_pair(context, name, contests[0], 1, 0);
    assert_close(backward.p, forward.p, TOLERANCE);
    assert_close(backward.direction, -forward.direction, TOLERANCE);
    assert_close(backward.estimate.low, -forward.estimate.high, TOLERANCE);
    assert_posterior(posterior_or_zero(backward),
                     (Posterior){chances.b_greater, chances.equivalent, chances.a_greater},
                     TOLERANCE);

    const Inference same = run_pair(context, name, contests[0], 1, 1);
    assert_close(same.p, has_p ? 1 : NAN, 0);
    assert_close(posterior_or_zero(same).equivalent, !has_p, 0);

    for (size_t scale = 1; scale < 3 && !(test->abilities & ONLY_PASS_FAIL); scale++) {
        const Inference scaled = run(context, name, contests[scale]);
        assert_close(scaled.p, forward.p, TOLERANCE);
        assert_posterior(posterior_or_zero(scaled), chances, TOLERANCE);
    }
    return true;
}

static const double SCALES[] = {1, 1e-200, 1e200};

/* Each refit scores as one of the folds did. */
static void add_refits(Context *context, RefitKind kind, Scores *scores) {
    enum { COUNT = NESTED_REPEATS * NESTED_FOLDS * NESTED_FOLDS };
    static const char *const names[] = {"a", "b"};
    scores->models = names;
    ModelRefits *models = test_memory(context, 2, sizeof *models);
    uint8_t *folds = test_memory(context, COUNT, sizeof *folds);
    for (size_t model = 0; model < 2; model++) {
        double *own = test_memory(context, COUNT, sizeof *own);
        for (size_t place = 0; place < COUNT; place++) {
            own[place] = *scores_at(scores, model, place % scores->task_count);
            folds[place] = (uint8_t)(place % NESTED_FOLDS);
        }
        models[model] = (ModelRefits){scores->models[model], own, own, own[0]};
    }
    Refits *refits = test_memory(context, 1, sizeof *refits);
    Resampling *resampling = test_memory(context, 1, sizeof *resampling);
    *refits = (Refits){kind, HALF_COUNT, models, 2, folds, .row_count = MIN_NESTED_UNITS};
    *resampling = *scores->design.resampling;
    resampling->refits = refits;
    scores->design.resampling = resampling;
}

static bool conforms_on_scores(Context *context, const Method *test, TaskKind kind,
                               size_t variant) {
    Scores scores[3];
    ComparisonData contests[3];
    for (size_t scale = 0; scale < 3; scale++) {
        double *values = test_memory(context, COUNT_OF(FOLDS), sizeof *values);
        for (size_t cell = 0; cell < COUNT_OF(FOLDS); cell++) {
            values[cell] = (variant == 1 ? FOLDS[cell] > 0.82 : FOLDS[cell]) * SCALES[scale];
        }
        scores[scale] = scores_of(kind, values, 2, FOLD_COUNT);
        if (kind == TASK_FOLD) {
            add_refits(context, refits_for_test(test), &scores[scale]);
        }
        scores[scale].design.clusters = variant == 2 ? clusters_of(context, FOLD_COUNT, 2) : NULL;
        scores[scale].design.cluster_count = FOLD_COUNT / 2;
        scores[scale].design.strata = variant == 3 ? clusters_of(context, FOLD_COUNT, 5) : NULL;
        scores[scale].design.stratum_count = FOLD_COUNT / 5;
        if (variant == 4) {
            SamplingDesign *design = &scores[scale].design;
            design->clusters = design->periods = clusters_of(context, FOLD_COUNT, 1);
            design->cluster_count = design->period_count = FOLD_COUNT;
        }
        contests[scale] = (ComparisonData){.scores = &scores[scale],
                                           .weights = variant == 2 ? WEIGHTS : NULL,
                                           .rope = 0.01 * SCALES[scale],
                                           .resamples = 200};
    }
    return conforms(context, test, contests);
}

static bool conforms_on_metric(Context *context, const Method *test, const char *metric,
                               size_t cluster_size) {
    Predictions predictions[3];
    ComparisonData contests[3];
    for (size_t scale = 0; scale < 3; scale++) {
        contests[scale] = comparison_data_on(metric, &predictions[scale]);
        contests[scale].resamples = 100;
        const bool is_numeric = contests[scale].metric->type->need == NEEDS_VALUES;
        predictions[scale] = predictions_of(context, cluster_size, is_numeric ? SCALES[scale] : 0);
    }
    return conforms(context, test, contests);
}

static void every_test_conforms(void **state) {
    static const char *const metrics[] = {"auc", "average_precision", "kappa", "r2", "rmse"};
    for (size_t index = 0; index < test_catalog.count; index++) {
        const Method *test = (const Method *)test_catalog.entries[index];
        size_t suited = 0;
        /* Plain, 0 or 1, clusters, strata, and more clusters in time order. */
        for (size_t variant = 0; variant < 5; variant++) {
            for (TaskKind kind = TASK_ITEM; kind <= TASK_DATASET; kind++) {
                suited += conforms_on_scores(*state, test, kind, variant);
            }
        }
        for (size_t metric = 0; metric < COUNT_OF(metrics); metric++) {
            suited += conforms_on_metric(*state, test, metrics[metric], 1);
            suited += conforms_on_metric(*state, test, metrics[metric], 8);
        }
        assert_true(suited > 0);
        const Statistic lone = {
            .properties = IS_DIFFERENCE, .count = 1, .a = FOLDS, .b = FOLDS + 1};
        Inference result;
        assert_ok(*state, infer(*state, test, &lone, &(SamplingDesign){0}, &result));
        assert_true(isnan(result.p));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(unpaired_tests_equal_scipy_and_statsmodels),
        TEST(tests_on_folds_equal_their_definitions_and_baycomp),
        TEST(tests_across_data_sets_equal_scipy_and_baycomp),
        TEST(distributions_and_cochran_equal_scipy_and_statsmodels),
        TEST(permutation_equals_counting),
        TEST(a_sampled_p_value_counts_the_observed_outcome),
        TEST(delong_equals_proc),
        TEST(errors_of_metrics_equal_derivatives_and_resampling),
        TEST(a_metric_with_only_a_value_is_tested_by_resampling),
        TEST(a_metric_with_only_a_value_allows_for_time_order),
        TEST(every_test_conforms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
