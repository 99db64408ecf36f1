/* The catalog of tests, and which one suits a design. */
#include "infer/test.h"

#include "data/aggregate.h"
#include "infer/tests/tests.h"
#include "metric/evaluator.h"
#include <math.h>
#include <string.h>

static const Entry *const tests[] = {
    &five_by_two_f_test.entry, &five_by_two_t_test.entry,
    &bayes_test.entry,         &bonferroni_dunn_test.entry,
    &bootstrap_test.entry,     &conservative_t_test.entry,
    &corrected_t_test.entry,   &corrected_welch_test.entry,
    &cr2_test.entry,           &delong_test.entry,
    &delta_test.entry,         &fisher_test.entry,
    &mcnemar_test.entry,       &nemenyi_test.entry,
    &paired_t_test.entry,      &permutation_test.entry,
    &sign_test.entry,          &skew_adjusted_t_test.entry,
    &split_half_t_test.entry,  &welch_test.entry,
    &wilcoxon_test.entry,
};

const Catalog test_catalog = {.noun = "test", .entries = tests, .count = COUNT_OF(tests)};

Design design_of(TaskKind kind) {
    if (kind == TASK_ITEM) {
        return DESIGN_ITEMS;
    }
    return kind == TASK_FOLD ? DESIGN_FOLDS : DESIGN_DATASETS;
}

static Samples samples_of(const Scores *scores, size_t a, size_t b) {
    return (Samples){.design = design_of(scores->task_kind),
                     .scale = scores->scale,
                     .count = scores->task_count,
                     .a = scores_at(scores, a, 0),
                     .b = scores_at(scores, b, 0),
                     .resampling =
                         scores->task_kind == TASK_FOLD ? scores->design.resampling : NULL,
                     .clusters = scores->design.clusters,
                     .cluster_count = scores->design.cluster_count};
}

Samples comparison_data_samples(const ComparisonData *data, size_t a, size_t b) {
    Samples samples = {.design = DESIGN_ITEMS};
    if (data->metric != NULL) {
        const ModelPredictions predictions = model_predictions(data->predictions, a);
        const MeanSample rows = sample_of_rows(&predictions);
        samples.scale = metric_scale_on(data->metric, &predictions.actual);
        samples.count = rows.count;
        samples.weights = rows.weights;
        samples.clusters = rows.clusters;
        samples.cluster_count = rows.cluster_count;
    } else {
        samples = samples_of(data->scores, a, b);
        samples.weights = data->weights;
    }
    if (data->resamplings != NULL) {
        samples.resampling = &data->resamplings[a];
        samples.b_resampling = &data->resamplings[b];
    }
    samples.options = data->options;
    samples.unpaired = data->unpaired;
    samples.data = data;
    samples.a_model = a;
    samples.b_model = b;
    return samples;
}

bool scores_are_pass_fail(const Scores *scores) {
    for (size_t cell = 0; cell < scores->model_count * scores->task_count; cell++) {
        /* One test, since a branch on passing or failing cannot be predicted. */
        if (fabs(scores->values[cell] * (1 - scores->values[cell])) > 0) {
            return false;
        }
    }
    return true;
}

static const char *objection_to_design(const Test *test, const ComparisonData *data) {
    static const char *const wrong_design[] = {
        [DESIGN_ITEMS] = "does not apply to the items of one test set",
        [DESIGN_FOLDS] = "does not apply to the folds of one data set",
        [DESIGN_DATASETS] = "does not apply across data sets"};
    const unsigned abilities = test->abilities;
    if (data->metric != NULL) {
        if ((abilities & FOR_METRICS) ||
            ((abilities & FOR_AUC) && data->metric->type->interval == BY_DELONG)) {
            return NULL;
        }
        return abilities & FOR_AUC ? "is only for AUC"
                                   : "needs a score for each task, which this metric does not have";
    }
    if (!(abilities & (FOR_ITEMS | FOR_FOLDS | FOR_DATASETS))) {
        return abilities & FOR_AUC
                   ? "is only for the AUC of predictions on one test set"
                   : "is only for predictions, with a metric that is not a mean over rows";
    }
    const Design design = design_of(data->scores->task_kind);
    if (!(abilities & (1U << design))) {
        return wrong_design[design];
    }
    if (data->unpaired && !(abilities & (ONLY_UNPAIRED | ALSO_UNPAIRED))) {
        return "needs the models to have been scored on the same tasks";
    }
    return NULL;
}

/* Why the test does not suit the comparison, or NULL if it does. */
static const char *objection(const Test *test, const ComparisonData *data) {
    const char *fault = objection_to_design(test, data);
    if (fault != NULL || data->metric != NULL) {
        return fault;
    }
    const Scores *scores = data->scores;
    if (data->weights != NULL && !(test->abilities & FOR_WEIGHTS)) {
        return "cannot take weights into account";
    }
    if (scores->design.clusters != NULL && !(test->abilities & FOR_CLUSTERS)) {
        return "cannot take clusters into account";
    }
    if ((test->abilities & ONLY_FIVE_BY_TWO) &&
        (scores->design.resampling->folds != 2 || scores->task_count != FIVE_BY_TWO_SPLITS)) {
        return "needs five repeats of two folds, as from ⟦--plan 5x2⟧";
    }
    if ((test->abilities & ONLY_PASS_FAIL) && !scores_are_pass_fail(scores)) {
        return "needs scores that are all 0 or 1";
    }
    return NULL;
}

static const Test *default_test(const ComparisonData *data) {
    static const Test *const usual[][2] = {
        [DESIGN_ITEMS] = {&mcnemar_test, &welch_test},
        [DESIGN_FOLDS] = {&corrected_t_test, &corrected_welch_test},
        [DESIGN_DATASETS] = {&wilcoxon_test, &welch_test}};
    if (data->metric != NULL) {
        if (data->metric->type->interval == BY_DELONG) {
            return &delong_test;
        }
        return bootstrap_is_wanted(data) ? &bootstrap_test : &delta_test;
    }
    const Test *test = usual[design_of(data->scores->task_kind)][data->unpaired];
    if (objection(test, data) == NULL) {
        return test;
    }
    return data->unpaired ? &welch_test : &paired_t_test;
}

Status comparison_data_choose_test(Context *context, const char *name, const ComparisonData *data,
                                   const Test **test) {
    if (name == NULL) {
        *test = default_test(data);
        return ASSAY_OK;
    }
    const Entry *entry;
    TRY(catalog_find(context, &test_catalog, name, &entry));
    *test = (const Test *)entry;
    const char *fault = objection(*test, data);
    if (fault != NULL) {
        return BAD_USAGE(context, "the test '%s' %s; use '%s', which is the default here",
                         entry->name, fault, default_test(data)->entry.name);
    }
    return ASSAY_OK;
}

Status comparison_data_prepare(Context *context, const Test *test, ComparisonData *data) {
    return test->prepare != NULL ? test->prepare(context, data) : ASSAY_OK;
}

static void fill_zeros(const void *source, size_t first, size_t count, double *values) {
    (void)source;
    (void)first;
    memset(values, 0, count * sizeof *values);
}

MeanSample task_sample(const Samples *samples, const double *values) {
    return (MeanSample){.values = values,
                        .count = samples->count,
                        .weights = samples->weights,
                        .clusters = samples->clusters,
                        .cluster_count = samples->cluster_count,
                        .fill = values == NULL ? fill_zeros : NULL};
}

TestResult test_undefined(const Test *test, const char *reason) {
    return (TestResult){.test = test,
                        .difference = estimate_undefined("none", reason),
                        .statistic = NAN,
                        .p = NAN,
                        .reason = reason,
                        .posterior = {NAN, NAN, NAN},
                        .standard_error = NAN,
                        .df = NAN};
}

Status test_run(Context *context, const Test *test, const Samples *samples, TestResult *result) {
    if (samples->count < 2) {
        *result = test_undefined(test, "a test needs two pairs of scores or more");
        if (samples->count == 1 && samples->a != NULL) {
            result->difference.value = result->direction = samples->a[0] - samples->b[0];
        }
        return ASSAY_OK;
    }
    *result = test_undefined(test, NULL);
    const ArenaMark mark = arena_mark(context->arena);
    const Status status = test->run(context, samples, result);
    arena_rewind(context->arena, mark);
    return status;
}

Status test_two_models(Context *context, const Scores *scores, size_t a, size_t b,
                       TestResult *result) {
    const ArenaMark mark = arena_mark(context->arena);
    Scores pair;
    TRY(scores_of_pair(context, scores, a, b, &pair));
    TRY(scores_aggregate(context, &pair, &pair));
    const Samples samples = samples_of(&pair, 0, 1);
    TRY(test_run(context, default_test(&(ComparisonData){.scores = &pair}), &samples, result));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
