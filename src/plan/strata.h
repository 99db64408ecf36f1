/* Stratifying: lining units up so that like stands by like. Dealing out such a line in turn gives
 * every part its share of every kind. */
#ifndef ASSAY_PLAN_STRATA_H
#define ASSAY_PLAN_STRATA_H

#include "base/random.h"
#include "plan/units.h"

/* The row of a plan's parameters that fills its `bool stratify`. */
#define STRATIFY_PARAMETER(Settings, by_default)       \
    PARAMETER(SWITCH, "stratify", Settings, stratify), \
        .fallback = (by_default),                      \
        .help = "give every part the same mix of classes, or spread of a numeric target"

/* The target to stratify by: an empty one if `stratify` is off. */
static inline Target stratifying_target(const Population *population, bool stratify) {
    return stratify ? population->target : (Target){0};
}

/* To go before a plan's description. */
static inline const char *stratified_word(const Target *target) {
    return target->classes != NULL || target->values != NULL ? "stratified " : "";
}

/* A code for each of `count` items: its class, or its quantile bin of a numeric target, or 0. */
MUST_USE Status stratum_codes(Arena *arena, const Target *target, size_t count,
                              const int32_t **codes, size_t *code_count);

typedef struct Strata {
    Buckets units;
    const double *keys; /* by unit, and ascending within a stratum; NULL if its units are alike */
} Strata;

/* Strata of classes or of quantile bins. A group goes by the class of which it holds the largest
 * share, or by its mean, and its key is its size. */
MUST_USE Status strata_make(Arena *arena, const Target *target, const Units *units, Strata *strata);

/* The same, but finer for the rows of a numeric target: one stratum, with the target as key. */
MUST_USE Status strata_make_fine(Arena *arena, const Target *target, const Units *units,
                                 Strata *strata);

/* Fills `line` with all units, stratum by stratum, in a random order. Units with keys stay sorted
 * but for shuffling within runs of `window`. */
MUST_USE Status strata_line_up(Arena *arena, const Strata *strata, size_t window, Random *random,
                               int32_t *line);

#endif
