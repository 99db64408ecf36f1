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

/* Student's interval, with the sandwich variance if there are weights or clusters. */
MUST_USE Status mean_t_interval(Context *context, const MeanSample *sample, Scale scale,
                                Estimate *estimate);

#endif
