/* Intervals from a metric's variance, or from its rows' influence on it. */
#ifndef ASSAY_INFER_INTERVAL_ANALYTIC_H
#define ASSAY_INFER_INTERVAL_ANALYTIC_H

#include "infer/interval/catalog.h"
#include "metric/evaluator.h"

/* By a form of DeLong's or the delta method, or by CR2. It has no width if the rows show no spread.
 * `sizes` are as class_sizes gives them, and NULL for a metric of numbers. */
MUST_USE Status analytic_interval(Context *context, const MetricEvaluator *evaluator,
                                  const Metric *metric, IntervalKind kind, const double *sizes,
                                  Estimate *estimate);

#endif
