/* The paired t test, with a sandwich standard error for weighted or clustered tasks. */
#include "infer/tests/tests.h"

#include "base/moments.h"
#include "infer/ranks.h"
#include <math.h>

static double weight_of(const Samples *samples, size_t task) {
    return samples->weights != NULL ? samples->weights[task] : 1;
}

/* The variance is G / (G - 1) times the sum over G clusters of their squared shares of the
 * residuals (Liang and Zeger 1986). A task in no cluster is its own. */
static Status sandwich_mean(Context *context, const Samples *samples, Differences differences,
                            StudentMean *estimate) {
    const size_t count = samples->clusters != NULL ? samples->cluster_count : samples->count;
    Sum weight = {0};
    for (size_t task = 0; task < samples->count; task++) {
        sum_add(&weight, weight_of(samples, task));
    }
    const double total = sum_total(weight);
    Sum mean = {0};
    double slack = 0;
    for (size_t task = 0; task < samples->count; task++) {
        const double share = weight_of(samples, task) / total;
        sum_add(&mean, share * differences.values[task]);
        slack += share * rounding_slack(samples->a[task], samples->b[task]);
    }
    estimate->mean = sum_total(mean);
    double *residuals;
    NEW(context->arena, residuals, count);
    for (size_t task = 0; task < samples->count; task++) {
        residuals[samples->clusters != NULL ? (size_t)samples->clusters[task] : task] +=
            weight_of(samples, task) / total * (differences.values[task] - estimate->mean);
    }
    /* Clusters can have the same mean though their tasks differ. */
    const double spread = moments_of(residuals, count).deviation * (double)count;
    const bool constant = differences.deviation == 0 || spread <= slack;
    estimate->method = samples->clusters != NULL ? "cluster-t" : "weighted-t";
    estimate->standard_error = constant ? 0 : spread / sqrt((double)count);
    estimate->freedom = (double)count - 1;
    if (constant && fabs(estimate->mean) <= slack) {
        estimate->mean = 0;
    }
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
    if (estimate.freedom < 1) {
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
