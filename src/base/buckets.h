/* Gathering items by a small code, in linear time. */
#ifndef ASSAY_BASE_BUCKETS_H
#define ASSAY_BASE_BUCKETS_H

#include "base/arena.h"

/* Items gathered by code: those of code c are items[starts[c]] up to items[starts[c + 1]]. */
typedef struct Buckets {
    size_t count;
    size_t *starts;
    int32_t *items;
} Buckets;

/* Items keep the order that they have in `order`, or if that is NULL ascend. */
MUST_USE Status buckets_make(Arena *arena, const int32_t *codes, size_t code_count,
                             const int32_t *order, size_t item_count, Buckets *buckets);

/* Only the items whose weight is above 0, ascending. NULL `weights` keep all, and NULL `codes` put
 * all in bucket 0. */
MUST_USE Status buckets_of_weighted(Arena *arena, const int32_t *codes, size_t code_count,
                                    const double *weights, size_t item_count, Buckets *buckets);

#endif
