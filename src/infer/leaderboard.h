/* Many models on one set of tasks: where each ranks, and which may be the best. Every call takes
 * Scores with one repeat and no gaps. */
#ifndef ASSAY_INFER_LEADERBOARD_H
#define ASSAY_INFER_LEADERBOARD_H

#include "data/scores.h"

enum { LEADERBOARD_RESAMPLES = 1000, WORD_BITS = 64 };

/* Scores of 0 and 1 as bits. */
typedef struct Passes {
    const uint64_t *bits; /* [model][word]; NULL if some score is neither 0 nor 1 */
    size_t words;
    const size_t *totals; /* by model, its count of 1s */
} Passes;

/* The tasks on which just one of two models scores 1. */
typedef struct Discordance {
    size_t only_a;
    size_t only_b;
} Discordance;

MUST_USE Status passes_pack(Context *context, const Scores *scores, Passes *passes);

/* May be called from any thread. */
Discordance passes_discordance(const Passes *passes, size_t a, size_t b);

/* The same on the tasks from `first` up to `end`. */
Discordance passes_discordance_within(const Passes *passes, size_t a, size_t b, size_t first,
                                      size_t end);

typedef struct RankInterval {
    size_t rank;      /* 1 and the count of better models, so tied models share a rank */
    size_t rank_low;  /* the interval for the true rank, at the context's level; */
    size_t rank_high; /* it holds every place that a tie spans */
    bool may_be_best; /* in the group that holds the truly best model, at that level */
} RankInterval;

/* Confidence sets for ranks, by the wild bootstrap of tasks, or of clusters if there are any; folds
 * are allowed for overlapping training sets. `standings` has a slot for each model. With one task
 * or cluster, any model may have any rank. O(resamples (models x tasks + models^2)). */
MUST_USE Status leaderboard_standings(Context *context, const Scores *scores, size_t resamples,
                                      RankInterval *standings);

#endif
