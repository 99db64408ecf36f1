/* Packing whole groups into folds of like size and like mix. */
#ifndef ASSAY_PLAN_PACKING_H
#define ASSAY_PLAN_PACKING_H

#include "plan/strata.h"

typedef struct Packing {
    Units groups;
    size_t folds;
    size_t stratum_count;
    GroupCounts group_counts;
    const double *sizes; /* by group */
    const double *bulks; /* by group: how much it alone can unbalance a fold */
} Packing;

/* There must be at least as many groups as folds. */
MUST_USE Status packing_make(Arena *arena, const Target *target, const Units *groups, size_t folds,
                             Packing *packing);

/* Fills `folds`, by row. No fold is left empty. */
MUST_USE Status packing_deal(Arena *arena, const Packing *packing, Random *random, int32_t *folds);

#endif
