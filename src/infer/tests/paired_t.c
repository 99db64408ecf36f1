/* The paired t test, with a sandwich standard error for weighted or clustered tasks. */
#include "infer/tests/tests.h"

#include "infer/ranks.h"
#include <math.h>

static Status sandwich_mean(Context *context, const Samples *samples, const Test *test,
                            Differences differences, StudentMean *estimate, const char **fault) {
    MeanError found;
    TRY(error_of_tasks(context, samples, test, task_sample(samples, differences.values), &found));
    /* Clusters can have the same mean but for rounding, though their tasks differ. */
    double slack = 0;
    for (size_t task = 0; task < samples->count; task++) {
        slack += rounding_slack(samples->a[task], samples->b[task]) / (double)samples->count;
    }
    const bool constant =
        differences.deviation == 0 || found.error * sqrt(found.effective_count) <= slack;
    *estimate = (StudentMean){.method = test == &cr2_test           ? "cr2"
                                        : samples->clusters != NULL ? "cluster-t"
                                                                    : "t",
                              .mean = constant && fabs(found.mean) <= slack ? 0 : found.mean,
                              .standard_error = constant ? 0 : found.error,
                              .df = found.df};
    if (found.reason != NULL && isfinite(found.mean)) {
        *fault = "a test needs two clusters or more that carry weight";
    }
    return ASSAY_OK;
}

Status run_paired_t(Context *context, const Samples *samples, TestResult *result) {
    Differences differences;
    TRY(differences_of(context, samples, &differences));
    StudentMean estimate = {.method = "t",
                            .mean = differences.mean,
                            .standard_error = differences.deviation / sqrt((double)samples->count),
                            .df = (double)samples->count - 1};
    const char *fault = NULL;
    if (samples->clusters != NULL || samples->weights != NULL) {
        TRY(sandwich_mean(context, samples, result->test, differences, &estimate, &fault));
    }
    if (fault != NULL) {
        *result = test_undefined(result->test, fault);
        result->difference.value = result->direction = estimate.mean;
    } else {
        student_conclude(estimate, samples->scale, context->level, result);
    }
    return ASSAY_OK;
}

const Test paired_t_test = {
    .entry = {.name = "paired-t",
              .summary = "the mean of independent differences; the default for items' scores"},
    .title = "paired t test",
    .abilities = FOR_ITEMS | FOR_FOLDS | FOR_DATASETS | FOR_WEIGHTS | FOR_CLUSTERS,
    .run = run_paired_t,
};
