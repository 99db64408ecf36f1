/* The loop of every resampling method: a statistic is worked out again on each of many resamples,
 * which are drawn in parallel, each from its own random stream. */
#ifndef ASSAY_BASE_BOOTSTRAP_H
#define ASSAY_BASE_BOOTSTRAP_H

#include "base/context.h"
#include "base/random.h"

typedef struct Resample {
    size_t index;
    Random random;
    double *values; /* to fill, with NaN for one that is undefined on this resample */
} Resample;

typedef struct Bootstrap {
    const char *purpose; /* keys the streams: with one purpose, two statistics are paired */
    size_t resamples;
    size_t value_count;

    /* Draws one resample and fills its values. What it takes from the arena is given back. */
    Status (*replicate)(Context *context, const void *shared, Resample *resample);
    const void *shared;
} Bootstrap;

/* Fills `replicates`, [value][resample]. */
MUST_USE Status bootstrap_run(Context *context, Bootstrap bootstrap, double *replicates);

/* How often each of `count` units comes up in as many draws with replacement. */
void draw_with_replacement(Random *random, size_t count, int32_t *counts);

#endif
