/* Intervals for the mean of a metric over splits that share rows. NaN values are left out. */
#ifndef ASSAY_INFER_INTERVAL_SPLITS_H
#define ASSAY_INFER_INTERVAL_SPLITS_H

#include "data/scores.h"
#include "infer/interval.h"

/* How many splits it takes to test each row once. Any more are repeats. */
double splits_in_one_pass(const Resampling *resampling);

/* Nadeau and Bengio's (2003), as published. */
Estimate corrected_over_splits(const double *values, const Resampling *resampling, Scale scale,
                               double level);

/* The default: the same, but repeats count as no new evidence. For a fraction, Wilson's on the
 * tested rows where that is wider. */
Estimate estimate_over_splits(const double *values, const Resampling *resampling, Scale scale,
                              double level);

/* The default for a mean of errors that are never negative. `row_deviations` holds, by split, the
 * standard error of its value times the root of its number of rows, or NaN. */
Estimate error_over_splits(const double *values, const double *row_deviations,
                           const Resampling *resampling, Scale scale, double level);

#endif
