/* The paired t test: t = mean(d) / (s / sqrt(n)) for the differences d, on n - 1 degrees of
 * freedom. Weighted or clustered tasks get the sandwich standard error. O(n). */
#include "infer/tests/tests.h"

#include <math.h>

static Status paired_influence(Context *context, const Statistic *pair,
                               const SamplingDesign *design, MeanSample *sample) {
    Differences differences;
    TRY(differences_of(context, pair, &differences));
    *sample = design_sample(design, differences.values, pair->count);
    return ASSAY_OK;
}

static Status summarise_paired(Context *context, const Statistic *pair,
                               const SamplingDesign *design, VarianceEstimator estimator,
                               SampleSummary *summary) {
    const double count = (double)pair->count;
    Differences differences;
    TRY(differences_of(context, pair, &differences));
    if (design->clusters == NULL && design->weights == NULL && estimator != VARIANCE_LONG_RUN) {
        *summary = (SampleSummary){.name = "t",
                                   .value = differences.mean,
                                   .standard_error = differences.deviation / sqrt(count),
                                   .df = count - 1};
        return ASSAY_OK;
    }
    TRY(summarise_sample(context, design_sample(design, differences.values, pair->count), estimator,
                         NULL, summary));
    summary->name = design->clusters != NULL ? "cluster-t" : "t";
    summary->reason = summary->reason != NULL && isfinite(summary->value)
                          ? "a test needs two clusters or more that carry weight"
                          : NULL;
    /* Clusters can have the same mean but for rounding, though their tasks differ. */
    double slack = 0;
    for (size_t task = 0; task < pair->count; task++) {
        slack += rounding_slack(pair->a[task], pair->b[task]) / count;
    }
    if (differences.deviation == 0 ||
        summary->standard_error * sqrt(summary->effective_count) <= slack) {
        summary->standard_error = 0;
        summary->value = fabs(summary->value) <= slack ? 0 : summary->value;
    }
    return ASSAY_OK;
}

const StatisticType paired_difference = {summarise_paired, paired_influence, NULL};

const Method paired_t_test = {
    .entry = {.name = "paired-t", .summary = "the mean of independent differences"},
    .title = "paired t test",
    .abilities = FOR_ITEMS | FOR_FOLDS | FOR_DATASETS | FOR_WEIGHTS | FOR_CLUSTERS,
    .applies = applies_as_able,
    .compute = compute_t_test,
};
