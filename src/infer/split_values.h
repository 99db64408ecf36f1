/* Metrics measured on each of several splits, as the intervals over splits take them. */
#ifndef ASSAY_INFER_SPLIT_VALUES_H
#define ASSAY_INFER_SPLIT_VALUES_H

#include "infer/statistic.h"

/* A metric's value on each split, and why it is NaN where it is. All are [metric][split]. */
typedef struct SplitValues {
    double *values;
    const char **reasons;
    double *row_deviations; /* of a mean error or a pooled value: its standard error times root n */
    double *inflations;     /* how much noise alone may have added to a pooled value; else 0 */
    size_t split_count;
} SplitValues;

/* All values start as NaN. */
MUST_USE Status split_values_open(Arena *arena, size_t metric_count, size_t split_count,
                                  SplitValues *splits);
MUST_USE Status split_values_measure(Context *context, const ModelPredictions *predictions,
                                     MetricList metrics, size_t split, SplitValues splits);

/* On a fold's few positives, a cutoff is chosen to suit them, and noise passes for miscalibration.
 * A mean over folds keeps all of that bias, so such a metric is measured on each repeat's folds
 * together. */
bool metric_pools_folds(const Metric *metric, const Resampling *resampling);
bool metrics_pool_folds(MetricList metrics, const Resampling *resampling);

/* The test rows of one repeat, fold after fold. */
typedef struct PooledFolds {
    ModelPredictions predictions;
    size_t first_split;
    const size_t *ends; /* by fold: the rows up to and including its own */
} PooledFolds;

/* Replaces those metrics' values on the repeat by pseudo-values: the pooled value, plus k times a
 * fold's share of the rows' influence on it. Their mean is the pooled value, and they vary as k
 * folds' values of a mean would, so all methods for folds apply. They may lie outside the scale. */
MUST_USE Status split_values_pool(Context *context, const PooledFolds *repeat,
                                  const Resampling *resampling, MetricList metrics,
                                  SplitValues splits);

/* Widens the interval of a pooled metric's mean to what its rows show. Stratified folds hide how
 * the classes' shares vary, and no folds show what noise adds. */
void split_values_widen(SplitValues splits, size_t place, const Resampling *resampling,
                        double level, Scale scale, Estimate *estimate);

/* Moves values into the scale, and keeps their mean. */
void fit_to_scale(double *values, size_t count, Scale scale);

/* The mean over the splits of the metric that is at `place` in the list. */
Statistic split_values_mean(SplitValues splits, size_t place, const Metric *metric, Scale scale);

#endif
