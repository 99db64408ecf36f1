/* The wild bootstrap of every model's mean. A resample gives each task, or cluster, a random sign,
 * the same for all models, and a model's error is the signed sum of its residuals. */
#ifndef ASSAY_INFER_LEADERBOARD_RESAMPLE_H
#define ASSAY_INFER_LEADERBOARD_RESAMPLE_H

#include "infer/leaderboard.h"

/* Signs are drawn for this many words of tasks at a time. */
enum { CHUNK_WORDS = 16, CHUNK_UNITS = CHUNK_WORDS * WORD_BITS };

/* Means and errors share a unit that keeps their squares in range. */
typedef struct Resampled {
    size_t resamples;
    double *means;  /* by model */
    double *errors; /* [model][resample] */
} Resampled;

/* Fills `signs`, [resample][word], for the `units` tasks or clusters of one chunk; 1 is plus. */
void draw_signs(uint64_t seed, size_t chunk, size_t units, size_t resamples, uint64_t *signs);

/* Both fill the arrays of `resampled`, and from the same signs. The first knows no clusters. */
MUST_USE Status resample_passes(Context *context, const Scores *scores, const Passes *passes,
                                const Resampled *resampled);
MUST_USE Status resample_values(Context *context, const Scores *scores, const Resampled *resampled);

#endif
