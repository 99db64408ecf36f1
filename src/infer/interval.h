/* Confidence intervals. None leaves its metric's range, or has no width merely because every row
 * was right. */
#ifndef ASSAY_INFER_INTERVAL_H
#define ASSAY_INFER_INTERVAL_H

#include "metric/metric.h"

typedef struct IntervalOptions {
    const char *method; /* NULL for each metric's default */
    int64_t resamples;  /* below 1 for the method's default */
    const struct MetricEvaluator
        *evaluator;     /* open on the same rows and metrics, to save work; may be NULL */
    bool is_unadjusted; /* defaults take no margin for small samples: the width is to show the
                           standard error */
} IntervalOptions;

extern const OptionGroup interval_options;
extern const Catalog interval_catalog;

/* An estimate's method, for a sentence: "Wilson's score interval". */
const char *interval_title(const char *method);

/* Wilson's interval. The counts need not be whole. */
Estimate wilson_interval(double successes, double trials, double level);

/* By the named method, or the default for NULL. */
MUST_USE Status proportion_interval(Context *context, double successes, double trials,
                                    const char *method, Estimate *estimate);

/* Each metric on one test set, with notes on those that are undefined. Only the ratios of the
 * weights matter. A named method serves the metrics that it fits, and is refused if it fits none.
 * `options` may be NULL. */
MUST_USE Status estimate_on_rows(Context *context, const ModelPredictions *predictions,
                                 MetricList metrics, const IntervalOptions *options,
                                 Estimate *estimates);

/* Ones and zeros on a scale that is known to reach further, such as percent, are no proportion. */
bool suits_proportion(Scale scale);

/* What estimate_mean gives for a proportion, from its counts. */
Estimate estimate_passes(Context *context, size_t passes, size_t count);

/* The mean of independent values: a proportion if all are 0 or 1, else by the adjusted t. NaN
 * values are left out. `clusters` may be NULL; it holds a code from 0 for each value, and calls for
 * CR2.
 */
MUST_USE Status estimate_mean(Context *context, const double *values, size_t count,
                              const int32_t *clusters, size_t cluster_count, Scale scale,
                              Estimate *estimate);

#endif
