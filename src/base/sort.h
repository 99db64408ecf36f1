/* Sorting numbers. -0.0 ties with 0.0, and NaN comes last. Scratch comes from the arena and is
 * given back. */
#ifndef ASSAY_BASE_SORT_H
#define ASSAY_BASE_SORT_H

#include "base/arena.h"
#include <string.h>

MUST_USE Status sort_numbers(Arena *arena, double *values, size_t count);

/* Fills `order` with the indices of `values` from least to greatest; ties keep their order. */
MUST_USE Status sort_order(Arena *arena, const double *values, size_t count, int32_t *order);

/* The quantile of sorted values, interpolated as in NumPy and R's type 7. */
double sorted_quantile(const double *sorted, size_t count, double share);

/* An unsigned integer that sorts as the number does, which must not be NaN. */
static inline uint64_t sort_key(double value) {
    const double without_negative_zero = value + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &without_negative_zero, sizeof bits);
    return bits ^ ((0 - (bits >> 63U)) | (UINT64_C(1) << 63U));
}

double sort_key_value(uint64_t key);

/* Stable. `payload` moves with the keys, and may be NULL. */
MUST_USE Status sort_keys(Arena *arena, uint64_t *keys, int32_t *payload, size_t count);

/* The least shift to the right that leaves `range` at most `bits` long. */
unsigned shift_to_fit(uint64_t range, unsigned bits);

#endif
