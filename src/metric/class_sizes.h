/* How common each actual class is. */
#ifndef ASSAY_METRIC_CLASS_SIZES_H
#define ASSAY_METRIC_CLASS_SIZES_H

#include "metric/metric.h"

/* Each class's share of the weight. */
MUST_USE Status class_shares(Arena *arena, const ModelPredictions *predictions,
                             const double **shares);

/* Each class's rows; with weights, Kish's effective number (sum w)^2 / sum w^2, or 0. O(rows). */
MUST_USE Status class_sizes(Arena *arena, const ModelPredictions *predictions,
                            const double **sizes);

/* Of the classes that have rows. */
typedef struct ClassBalance {
    double classes;
    double smallest;
    double harmonic_mean;
    double outside_largest; /* the sum of all sizes but the greatest */
} ClassBalance;

ClassBalance class_balance(const double *sizes, const Target *target);

#endif
