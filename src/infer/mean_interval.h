/* The mean of a sample that may be weighted and clustered. */
#ifndef ASSAY_INFER_MEAN_INTERVAL_H
#define ASSAY_INFER_MEAN_INTERVAL_H

#include "data/scores.h"

/* NaN values, and rows of weight 0, are left out. */
typedef struct MeanSample {
    const double *values;
    size_t count;
    const double *weights;   /* may be NULL; only their ratios matter */
    const int32_t *clusters; /* may be NULL */
    size_t cluster_count;
} MeanSample;

/* Kish's effective number of independent rows, or of clusters where there are any. */
MUST_USE Status effective_count(Arena *arena, const MeanSample *sample, double *count);

typedef struct MeanError {
    double mean;
    double error;   /* the standard error; exactly 0 if the spread is only rounding */
    double freedom; /* one less than the rows, or clusters, that count */
    double effective_count;
    const char *reason; /* why `error` is NaN, else NULL */
} MeanError;

/* With weights or clusters, by the sandwich variance (Liang and Zeger 1986). */
MUST_USE Status mean_error(Arena *arena, const MeanSample *sample, MeanError *found);

/* Student's interval from mean_error. */
MUST_USE Status mean_t_interval(Context *context, const MeanSample *sample, Scale scale,
                                Estimate *estimate);

#endif
