/* The catalog of tests, and which one suits a design. */
#include "infer/test.h"

#include "infer/tests/tests.h"
#include <math.h>

static const Entry *const tests[] = {
    &corrected_t_test.entry, &conservative_t_test.entry, &mcnemar_test.entry,
    &paired_t_test.entry,    &wilcoxon_test.entry,
};

const Catalog test_catalog = {.noun = "test", .entries = tests, .count = COUNT_OF(tests)};

Design design_of(TaskKind kind) {
    if (kind == TASK_ITEM) {
        return DESIGN_ITEMS;
    }
    return kind == TASK_FOLD ? DESIGN_FOLDS : DESIGN_DATASETS;
}

Samples samples_of(const Scores *scores, size_t a, size_t b) {
    return (Samples){.design = design_of(scores->task_kind),
                     .scale = scores->scale,
                     .count = scores->task_count,
                     .a = scores_at(scores, a, 0),
                     .b = scores_at(scores, b, 0),
                     .resampling = scores->task_kind == TASK_FOLD ? scores->resampling : NULL,
                     .clusters = scores->clusters,
                     .cluster_count = scores->cluster_count};
}

static bool is_pass_fail(const Scores *scores) {
    for (size_t cell = 0; cell < scores->model_count * scores->task_count; cell++) {
        if (scores->values[cell] != 0 && scores->values[cell] != 1) {
            return false;
        }
    }
    return true;
}

/* Why the test does not suit the scores, or NULL if it does. */
static const char *objection(const Test *test, const Scores *scores, bool weighted) {
    static const char *const wrong_design[] = {
        [DESIGN_ITEMS] = "does not apply to the items of one test set",
        [DESIGN_FOLDS] = "does not apply to the folds of one data set",
        [DESIGN_DATASETS] = "does not apply across data sets"};
    const Design design = design_of(scores->task_kind);
    if (!(test->abilities & (1U << design))) {
        return wrong_design[design];
    }
    if (weighted && !(test->abilities & FOR_WEIGHTS)) {
        return "cannot take weights into account";
    }
    if (scores->clusters != NULL && !(test->abilities & FOR_CLUSTERS)) {
        return "cannot take clusters into account";
    }
    if ((test->abilities & ONLY_PASS_FAIL) && !is_pass_fail(scores)) {
        return "needs scores that are all 0 or 1";
    }
    return NULL;
}

static const Test *default_test(const Scores *scores, bool weighted) {
    static const Test *const usual[] = {[DESIGN_ITEMS] = &mcnemar_test,
                                        [DESIGN_FOLDS] = &corrected_t_test,
                                        [DESIGN_DATASETS] = &wilcoxon_test};
    const Test *test = usual[design_of(scores->task_kind)];
    return objection(test, scores, weighted) == NULL ? test : &paired_t_test;
}

Status test_choose(Context *context, const char *name, const Scores *scores, bool weighted,
                   const Test **test) {
    if (name == NULL) {
        *test = default_test(scores, weighted);
        return ASSAY_OK;
    }
    const Entry *entry;
    TRY(catalog_find(context, &test_catalog, name, &entry));
    *test = (const Test *)entry;
    const char *fault = objection(*test, scores, weighted);
    if (fault != NULL) {
        return BAD_USAGE(context, "the test '%s' %s; use '%s', which is the default here",
                         entry->name, fault, default_test(scores, weighted)->entry.name);
    }
    return ASSAY_OK;
}

TestResult test_undefined(const Test *test, const char *reason) {
    return (TestResult){.test = test,
                        .difference = estimate_undefined("none", reason),
                        .statistic = NAN,
                        .p = NAN,
                        .reason = reason,
                        .standard_error = NAN,
                        .freedom = NAN};
}

Status test_run(Context *context, const Test *test, const Samples *samples, TestResult *result) {
    if (samples->count < 2) {
        *result = test_undefined(test, "a test needs two pairs of scores or more");
        if (samples->count == 1) {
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
    TRY(test_run(context, default_test(&pair, false), &samples, result));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
