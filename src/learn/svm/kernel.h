/* The RBF kernel, by matrix products, and a cache of its rows. Its values are floats. */
#ifndef ASSAY_LEARN_SVM_KERNEL_H
#define ASSAY_LEARN_SVM_KERNEL_H

#include "data/sparse.h"

typedef struct Points {
    const double *values;  /* point by point */
    const double *squares; /* by point, its squared length */
    size_t count;
    size_t width;
    const SparseBlock *sparse; /* in place of `values`, for the linear kernel; else NULL */
} Points;

static inline const double *point_at(const Points *points, size_t index) {
    return points->values + index * points->width;
}

/* Fills in `squares`. */
MUST_USE Status points_measure(Arena *arena, Points *points);

MUST_USE Status points_select(Arena *arena, const Points *points, const int32_t *indices,
                              size_t count, Points *selected);

/* 1 where gamma is so small that the kernel is all but 1, and floats would lose its differences;
 * else 0. A machine's coefficients add up to 0, so taking it from every value changes no output. */
float kernel_offset(double gamma, size_t width);

/* (*rows)[i][j] = exp(-gamma |a_i - b_j|^2) less that offset, within 10^-7. Each row has room for
 * `length` values, at least as many as `b` has points, and any spare ones are 0. */
MUST_USE Status kernel_matrix(Context *context, double gamma, const Points *a, const Points *b,
                              size_t length, const float ***rows);

/* sums[j] += the sum over i of factors[i] rows[i][j], for j from `first` up to `end`. */
void kernel_rows_add(const float *const *rows, const double *factors, size_t count, size_t first,
                     size_t end, double *sums);

/* Rows of the kernel of some points with themselves. The oldest makes way for a new one. */
typedef struct KernelCache {
    double gamma;
    const Points *points;
    float *slots;
    size_t slot_count;
    size_t next_slot;
    int32_t *owners;  /* by slot: the point whose row it holds */
    size_t *last_use; /* by slot: the number of the call, or 0 if it is empty */
    size_t calls;
    float **rows; /* by point; NULL if not cached */
} KernelCache;

/* It holds `least_rows` rows, and more within 200 MB if memory allows. */
MUST_USE Status kernel_cache_open(Context *context, double gamma, const Points *points,
                                  size_t least_rows, KernelCache *cache);

/* As kernel_matrix, of the given points with themselves. */
MUST_USE Status kernel_cache_block(Context *context, const KernelCache *cache,
                                   const int32_t *indices, size_t count, size_t length,
                                   const float ***rows);

/* As kernel_rows_add, with the whole rows of at most `least_rows` distinct points. */
MUST_USE Status kernel_cache_add(Context *context, KernelCache *cache, const int32_t *indices,
                                 const double *factors, size_t count, double *sums);

#endif
