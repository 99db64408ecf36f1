/* The catalog of tests, and which one suits a design. */
#include "infer/test.h"

#include "infer/tests/tests.h"
#include "metric/gauge.h"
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
                     .resampling = scores->task_kind == TASK_FOLD ? scores->resampling : NULL,
                     .clusters = scores->clusters,
                     .cluster_count = scores->cluster_count};
}

Samples contest_samples(const Contest *contest, size_t a, size_t b) {
    Samples samples = {.design = DESIGN_ITEMS};
    if (contest->metric != NULL) {
        const Outcomes outcomes = outcomes_of(contest->predictions, a);
        const MeanSample rows = outcomes_sample(&outcomes);
        samples.scale = metric_scale_on(contest->metric, &outcomes.actual);
        samples.count = rows.count;
        samples.weights = rows.weights;
        samples.clusters = rows.clusters;
        samples.cluster_count = rows.cluster_count;
    } else {
        samples = samples_of(contest->scores, a, b);
        samples.weights = contest->weights;
    }
    if (contest->resamplings != NULL) {
        samples.resampling = &contest->resamplings[a];
        samples.b_resampling = &contest->resamplings[b];
    }
    samples.options = contest->options;
    samples.unpaired = contest->unpaired;
    samples.contest = contest;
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

static const char *objection_to_design(const Test *test, const Contest *contest) {
    static const char *const wrong_design[] = {
        [DESIGN_ITEMS] = "does not apply to the items of one test set",
        [DESIGN_FOLDS] = "does not apply to the folds of one data set",
        [DESIGN_DATASETS] = "does not apply across data sets"};
    const unsigned abilities = test->abilities;
    if (contest->metric != NULL) {
        if ((abilities & FOR_METRICS) || ((abilities & FOR_AUC) && contest->metric->is_auc)) {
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
    const Design design = design_of(contest->scores->task_kind);
    if (!(abilities & (1U << design))) {
        return wrong_design[design];
    }
    if (contest->unpaired && !(abilities & (ONLY_UNPAIRED | ALSO_UNPAIRED))) {
        return "needs the models to have been scored on the same tasks";
    }
    return NULL;
}

/* Why the test does not suit the contest, or NULL if it does. */
static const char *objection(const Test *test, const Contest *contest) {
    const char *fault = objection_to_design(test, contest);
    if (fault != NULL || contest->metric != NULL) {
        return fault;
    }
    const Scores *scores = contest->scores;
    if (contest->weights != NULL && !(test->abilities & FOR_WEIGHTS)) {
        return "cannot take weights into account";
    }
    if (scores->clusters != NULL && !(test->abilities & FOR_CLUSTERS)) {
        return "cannot take clusters into account";
    }
    if ((test->abilities & ONLY_FIVE_BY_TWO) &&
        (scores->resampling->folds != 2 || scores->task_count != FIVE_BY_TWO_SPLITS)) {
        return "needs five repeats of two folds, as from --plan 5x2";
    }
    if ((test->abilities & ONLY_PASS_FAIL) && !scores_are_pass_fail(scores)) {
        return "needs scores that are all 0 or 1";
    }
    return NULL;
}

static const Test *default_test(const Contest *contest) {
    static const Test *const usual[][2] = {
        [DESIGN_ITEMS] = {&mcnemar_test, &welch_test},
        [DESIGN_FOLDS] = {&corrected_t_test, &corrected_welch_test},
        [DESIGN_DATASETS] = {&wilcoxon_test, &welch_test}};
    if (contest->metric != NULL) {
        if (contest->metric->is_auc) {
            return &delong_test;
        }
        return bootstrap_is_wanted(contest) ? &bootstrap_test : &delta_test;
    }
    const Test *test = usual[design_of(contest->scores->task_kind)][contest->unpaired];
    if (objection(test, contest) == NULL) {
        return test;
    }
    return contest->unpaired ? &welch_test : &paired_t_test;
}

Status contest_choose_test(Context *context, const char *name, const Contest *contest,
                           const Test **test) {
    if (name == NULL) {
        *test = default_test(contest);
        return ASSAY_OK;
    }
    const Entry *entry;
    TRY(catalog_find(context, &test_catalog, name, &entry));
    *test = (const Test *)entry;
    const char *fault = objection(*test, contest);
    if (fault != NULL) {
        return BAD_USAGE(context, "the test '%s' %s; use '%s', which is the default here",
                         entry->name, fault, default_test(contest)->entry.name);
    }
    return ASSAY_OK;
}

Status contest_prepare(Context *context, const Test *test, Contest *contest) {
    return test->prepare != NULL ? test->prepare(context, contest) : ASSAY_OK;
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
                        .freedom = NAN};
}

Status test_run(Context *context, const Test *test, const Samples *samples, TestResult *result) {
    if (samples->count < 2) {
        *result = test_undefined(test, "a test needs two pairs of scores or more");
        if (samples->count == 1 && samples->a != NULL) {
            result->difference.value = result->lean = samples->a[0] - samples->b[0];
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
    TRY(scores_task_means(context, &pair, &pair));
    const Samples samples = samples_of(&pair, 0, 1);
    TRY(test_run(context, default_test(&(Contest){.scores = &pair}), &samples, result));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
