/* Drawing bootstrap resamples of a test set, as a count for each row. */
#ifndef ASSAY_INFER_INTERVAL_RESAMPLE_H
#define ASSAY_INFER_INTERVAL_RESAMPLE_H

#include "base/buckets.h"
#include "base/random.h"
#include "metric/evaluator.h"

/* Draws whole clusters where there are any, and otherwise rows. Rows of weight 0 are not drawn. */
typedef struct Resampler {
    const ModelPredictions *predictions;
    const int32_t *copies; /* by row: how many identical rows it stands for; NULL if 1 */
    Buckets groups;        /* the clusters that have rows, or else the strata */
    size_t unit_count;     /* rows or clusters */
} Resampler;

/* Stratified, each class keeps its number of rows; clusters and regression have no strata. */
MUST_USE Status resampler_open(Arena *arena, const ModelPredictions *predictions,
                               const int32_t *copies, bool stratified, Resampler *resampler);

void resampler_draw(const Resampler *resampler, Random *random, int32_t *counts);

/* The successes in `trials`, in constant expected time. */
int32_t random_binomial(Random *random, int32_t trials, double chance);

#endif
