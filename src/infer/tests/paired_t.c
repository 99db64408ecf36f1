/* The paired t test, with a sandwich standard error for weighted or clustered tasks. */
#include "infer/tests/tests.h"

#include "infer/mean_interval.h"
#include "infer/ranks.h"
#include <math.h>

static Status sandwich_mean(Context *context, const Samples *samples, Differences differences,
                            StudentMean *estimate) {
    const MeanSample sample = {.values = differences.values,
                               .count = samples->count,
                               .weights = samples->weights,
                               .clusters = samples->clusters,
                               .cluster_count = samples->cluster_count};
    MeanError found;
    TRY(mean_error(context, &sample, &found));
    /* Clusters can have the same mean but for rounding, though their tasks differ. */
    double slack = 0;
    for (size_t task = 0; task < samples->count; task++) {
        slack += rounding_slack(samples->a[task], samples->b[task]) / (double)samples->count;
    }
    const bool constant =
        differences.deviation == 0 || found.error * sqrt(found.effective_count) <= slack;
    *estimate = (StudentMean){.method = samples->clusters != NULL ? "cluster-t" : "t",
                              .mean = constant && fabs(found.mean) <= slack ? 0 : found.mean,
                              .standard_error = constant ? 0 : found.error,
                              .freedom = found.freedom};
    return ASSAY_OK;
}

static Status run_paired_t(Context *context, const Samples *samples, TestResult *result) {
    Differences differences;
    TRY(differences_of(context, samples, &differences));
    StudentMean estimate = {.method = "t",
                            .mean = differences.mean,
                            .standard_error = differences.deviation / sqrt((double)samples->count),
                            .freedom = (double)samples->count - 1};
    if (samples->clusters != NULL || samples->weights != NULL) {
        TRY(sandwich_mean(context, samples, differences, &estimate));
    }
    if (samples->clusters != NULL && samples->cluster_count < 2) {
        *result = test_undefined(result->test, "a test needs two clusters or more");
        result->difference.value = result->lean = estimate.mean;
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
