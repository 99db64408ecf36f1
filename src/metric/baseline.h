/* What can be had without a model: the best constant prediction for a target. */
#ifndef ASSAY_METRIC_BASELINE_H
#define ASSAY_METRIC_BASELINE_H

#include "metric/metric.h"

struct Baseline {
    const char *majority_class; /* NULL for numbers */
    double majority_share;
    size_t declared_classes;
    size_t class_count; /* those that occur */
    double entropy;     /* Shannon's, of the classes' shares p: -sum p ln p */
    double impurity;    /* Gini's: sum p (1 - p) */
    double deviation;   /* the standard deviation of numbers, with divisor n */
};

/* O(rows). `weights` may be NULL. */
MUST_USE Status baseline_of(Context *context, const Target *target, const double *weights,
                            size_t count, const Baseline **baseline);

/* What that prediction scores; NaN if the metric's type does not say. */
double metric_baseline(const Metric *metric, const Baseline *baseline);

#endif
