/* Putting indices in order, and ranking values without gaps. */
#ifndef ASSAY_BASE_ORDER_H
#define ASSAY_BASE_ORDER_H

#include "base/arena.h"
#include "base/random.h"

/* 0, 1, 2 and so on. */
void order_ascending(int32_t *order, size_t count);

/* The same indices, shuffled. */
void order_randomly(Random *random, int32_t *order, size_t count);

/* Each value's rank, from 0, among the `*distinct` different ones. None may be NaN. O(n log n). */
MUST_USE Status dense_ranks(Arena *arena, const double *values, size_t count, const int32_t **ranks,
                            size_t *distinct);

#endif
