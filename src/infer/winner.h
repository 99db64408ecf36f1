/* The score of the best of many candidates, corrected for having been picked on the same rows:
 * bootstrap bias correction (Tsamardinos, Greasidou and Borboudakis 2018). */
#ifndef ASSAY_INFER_WINNER_H
#define ASSAY_INFER_WINNER_H

#include "data/scores.h"
#include "metric/weighted.h"

enum { MIN_CANDIDATES = 3 };

/* Rows or clusters are dealt at random into blocks, which are resampled in their place. That bounds
 * the cost, and changes nothing while there is a block for each. */
typedef struct Candidates {
    Scale scale;
    size_t count;
    size_t capacity;
    size_t block_count;
    int32_t *blocks;   /* by row; -1 for a row without weight */
    double *shares;    /* by block, of all the weight */
    double *residuals; /* [block][candidate]: the block's part in the candidate's score */
    Estimate *naive;   /* by candidate */
} Candidates;

/* `rows` gives the count, weights and clusters that all the candidates share. */
MUST_USE Status candidates_open(Context *context, const MeanSample *rows, size_t capacity,
                                Scale scale, Candidates *candidates);

/* `sample` holds each row's score or, for a metric that is no mean, its influence. */
MUST_USE Status candidates_add(Context *context, Candidates *candidates, const MeanSample *sample,
                               Estimate naive);

typedef struct Winner {
    size_t candidate; /* the best on all rows; of equals, the first */
    Estimate corrected;
    double win_rate; /* the share of resamples that pick it */
    size_t resamples;
} Winner;

/* The winner's score, moved by the mean gap out of the bag between each resample's pick and itself.
 * That form, and the use of influence values, are assay's own. Needs two blocks and a candidate.
 * `resamples` is below 1 for the default. O(resamples x blocks x candidates). */
MUST_USE Status winner_estimate(Context *context, const Candidates *candidates, int64_t resamples,
                                Winner *winner);

#endif
