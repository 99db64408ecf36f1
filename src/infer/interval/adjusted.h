/* The default intervals on independent rows. Each is a normal or t interval, widened for what a
 * small sample tends to miss: the long tail, or the rare error. The widening fades as rows are
 * added. Its constants were chosen by simulation; docs/validity.md has the coverage. */
#ifndef ASSAY_INFER_INTERVAL_ADJUSTED_H
#define ASSAY_INFER_INTERVAL_ADJUSTED_H

#include "infer/interval/mean.h"
#include "metric/evaluator.h"

/* "adjusted-t", for a mean whose sample asked for its shape. It notes where it is weak. */
Estimate adjusted_t_interval(Context *context, MeanError found, Scale scale);

/* A metric with its standard error, which for a metric of numbers comes with its shape. */
typedef struct Measured {
    const MetricEvaluator *evaluator;
    const Metric *metric;
    double value;
    MeanError spread;
    const double *class_sizes; /* as class_sizes gives them; NULL for a metric of numbers */
} Measured;

/* "adjusted-delong" for an AUC, and "adjusted-delta" for a metric of predicted classes, average
 * precision, or a ratio of errors. It notes where it is weak. */
MUST_USE Status adjusted_interval(Context *context, const Measured *measured, Estimate *estimate);

/* A mean loss of probabilities cannot show what a class costs until it has some rows of it. */
void note_rare_class_loss(Context *context, const double *class_sizes, size_t class_count);

/* CR2 makes no allowance for an empty cell of the confusion table, as the adjusted delta does. */
void note_rare_clustered_class(Context *context, const Measured *measured);

#endif
