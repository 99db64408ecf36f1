/* The walk that the measures share: one step for each score that a positive has, from the highest
 * down, and perhaps a last one for the negatives below them all. */
#ifndef ASSAY_METRIC_RANKING_STEPS_H
#define ASSAY_METRIC_RANKING_STEPS_H

#include "metric/ranking/ranking.h"

/* Rows that are next to each other on one side. */
typedef struct Run {
    size_t start;
    size_t end;
    double weight;
} Run;

/* Start it zeroed. */
typedef struct Step {
    Run passed; /* the negatives between the last step's score and this one's */
    Run tied;   /* the negatives at this score */
    Run positives;
    double true_positives; /* the weight at or above this score */
    double false_positives;
} Step;

/* The rows from `start` on whose keys are below `limit`. */
static inline Run run_below(const RankedSide *side, size_t start, uint64_t limit) {
    size_t end = start;
    while (end < side->count && side->keys[end] < limit) {
        end++;
    }
    if (side->weights == NULL) {
        return (Run){start, end, (double)(int64_t)(end - start)};
    }
    double weight = 0;
    for (size_t i = start; i < end; i++) {
        weight += side->weights[i];
    }
    return (Run){start, end, weight};
}

/* Beyond the key of any score. */
static const uint64_t NO_KEY = UINT64_MAX - 1;

static inline uint64_t key_at(const RankedSide *side, size_t place) {
    return place < side->count ? side->keys[place] : NO_KEY;
}

__attribute__((always_inline)) static inline bool next_step(const Ranking *ranking, Step *step) {
    const uint64_t key = key_at(&ranking->positives, step->positives.end);
    if (key == NO_KEY && step->tied.end == ranking->negatives.count) {
        return false;
    }
    step->passed = run_below(&ranking->negatives, step->tied.end, key);
    step->tied = run_below(&ranking->negatives, step->passed.end, key + 1);
    step->positives = run_below(&ranking->positives, step->positives.end, key + 1);
    step->true_positives += step->positives.weight;
    step->false_positives += step->passed.weight + step->tied.weight;
    return true;
}

/* The measure with other weights, given by row. */
MUST_USE Status ranking_reweigh(Arena *arena, const Ranking *ranking, RankMeasure measure,
                                const double *weights, double *value);

#endif
