/* How a regression's residuals depend on its predictions. */
#ifndef ASSAY_METRIC_RESIDUALS_H
#define ASSAY_METRIC_RESIDUALS_H

#include "metric/metric.h"

enum { MAX_RESIDUAL_BINS = 20 };

typedef struct ValueRange {
    double least;
    double greatest;
} ValueRange;

#define EMPTY_RANGE ((ValueRange){__builtin_inf(), -__builtin_inf()})

/* Widens it to hold the values that are not NaN. */
static inline ValueRange range_widen(ValueRange range, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        range.least = values[i] < range.least ? values[i] : range.least;
        range.greatest = values[i] > range.greatest ? values[i] : range.greatest;
    }
    return range;
}

typedef struct ResidualBin {
    double predicted; /* the mean */
    double mean;      /* of actual - predicted */
    double deviation;
} ResidualBin;

typedef struct BinnedResiduals {
    ResidualBin bins[MAX_RESIDUAL_BINS];
    size_t count;
} BinnedResiduals;

/* Binned residuals: their weighted mean and standard deviation (divisor n) in bins of the
 * prediction, of equal width and one for every 40 rows. A bin of under 10 rows is left out, and
 * equal predictions share one. O(rows). */
void bin_residuals(const ModelPredictions *predictions, BinnedResiduals *found);

#endif
