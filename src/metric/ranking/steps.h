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

/* The first place from `start` on whose key is not below `limit`. Runs have no foreseeable length,
 * so several keys are counted at once, without a branch for each. */
static inline size_t place_of_limit(const RankedSide *side, size_t start, uint64_t limit) {
    enum { WINDOW = 8 };
    size_t end = start;
    while (end + WINDOW <= side->count && side->keys[end + WINDOW - 1] < limit) {
        end += WINDOW;
    }
    if (end + WINDOW <= side->count) {
        end += WINDOW / 2 * (size_t)(side->keys[end + WINDOW / 2 - 1] < limit);
        const uint64_t *keys = side->keys + end;
        return end + (keys[0] < limit) + (keys[1] < limit) + (keys[2] < limit);
    }
    while (end < side->count && side->keys[end] < limit) {
        end++;
    }
    return end;
}

static inline Run run_between(const RankedSide *side, size_t start, size_t end) {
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

/* The rows from `start` on that have this key, of which the first `known` surely do. */
static inline Run run_at(const RankedSide *side, size_t start, size_t known, uint64_t key) {
    const size_t next = start + known;
    return run_between(side, start,
                       key_at(side, next) == key ? place_of_limit(side, next, key + 1) : next);
}

__attribute__((always_inline)) static inline bool next_step(const Ranking *ranking, Step *step) {
    const uint64_t key = key_at(&ranking->positives, step->positives.end);
    if (key == NO_KEY && step->tied.end == ranking->negatives.count) {
        return false;
    }
    step->passed = run_between(&ranking->negatives, step->tied.end,
                               place_of_limit(&ranking->negatives, step->tied.end, key));
    step->tied = run_at(&ranking->negatives, step->passed.end, 0, key);
    step->positives = run_at(&ranking->positives, step->positives.end, key != NO_KEY, key);
    step->true_positives += step->positives.weight;
    step->false_positives += step->passed.weight + step->tied.weight;
    return true;
}

#endif
