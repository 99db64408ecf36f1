/* Metrics measured on each of several splits, as the intervals over splits take them. */
#ifndef ASSAY_INFER_SPLIT_VALUES_H
#define ASSAY_INFER_SPLIT_VALUES_H

#include "infer/statistic.h"

/* A metric's value on each split, and why it is NaN where it is. All are [metric][split]. */
typedef struct SplitValues {
    double *values;
    const char **reasons;
    double *row_deviations; /* of a mean error: its standard error times root n; else NaN */
    size_t split_count;
} SplitValues;

/* All values start as NaN. */
MUST_USE Status split_values_open(Arena *arena, size_t metric_count, size_t split_count,
                                  SplitValues *splits);
MUST_USE Status split_values_measure(Context *context, const ModelPredictions *predictions,
                                     MetricList metrics, size_t split, SplitValues splits);

/* The mean over the splits of the metric that is at `place` in the list. */
Statistic split_values_mean(SplitValues splits, size_t place, const Metric *metric, Scale scale);

#endif
