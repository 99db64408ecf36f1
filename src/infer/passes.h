/* Scores of 0 and 1 as bits. Every call takes Scores with one repeat and no gaps. */
#ifndef ASSAY_INFER_PASSES_H
#define ASSAY_INFER_PASSES_H

#include "data/scores.h"

enum { WORD_BITS = 64 };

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

#endif
