/* How far a paired difference rests on one group of tasks. */
#ifndef ASSAY_INFER_JACKKNIFE_H
#define ASSAY_INFER_JACKKNIFE_H

#include "base/arena.h"

typedef struct GroupedPairs {
    size_t count;
    const double *a;
    const double *b;
    const double *weights; /* may be NULL */
    const int32_t *groups; /* codes from 0; NULL if each pair is its own */
    size_t group_count;
} GroupedPairs;

/* The replicates of the delete-a-group jackknife: for each group g, the sum of w (a - b) outside g
 * over the sum of w outside g. NaN for an empty group, or the only one. O(count + groups). */
MUST_USE Status jackknife_differences(Arena *arena, const GroupedPairs *pairs, double *means);

#endif
