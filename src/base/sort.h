/* Sorting numbers. -0.0 ties with 0.0, and NaN comes last. Scratch comes from the arena and is
 * given back. */
#ifndef ASSAY_BASE_SORT_H
#define ASSAY_BASE_SORT_H

#include "base/arena.h"

MUST_USE Status sort_numbers(Arena *arena, double *values, size_t count);

/* Fills `order` with the indices of `values` from least to greatest; ties keep their order. */
MUST_USE Status sort_order(Arena *arena, const double *values, size_t count, int32_t *order);

/* The quantile of sorted values, interpolated as in NumPy and R's type 7. */
double sorted_quantile(const double *sorted, size_t count, double share);

#endif
