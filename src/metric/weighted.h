/* Weighted means. NULL weights are all 1, and a row with weight 0 or a NaN value is left out. */
#ifndef ASSAY_METRIC_WEIGHTED_H
#define ASSAY_METRIC_WEIGHTED_H

#include "base/status.h"

static inline double weight_at(const double *weights, size_t row) {
    return weights == NULL ? 1 : weights[row];
}

static inline bool row_counts(const double *values, const double *weights, size_t row) {
    return weight_at(weights, row) > 0 && !__builtin_isnan(values[row]);
}

/* A power of two near the largest value that counts. Dividing by it loses nothing, and keeps sums
 * and squares within a double's range. */
double unit_of(const double *values, const double *weights, size_t count);

/* Without an interval. */
Estimate weighted_mean(const double *values, const double *weights, size_t count);

#endif
