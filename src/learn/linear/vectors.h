/* The inner loops of the linear learners. Their sums run in a fixed order, so the results do not
 * depend on the instructions chosen. */
#ifndef ASSAY_LEARN_LINEAR_VECTORS_H
#define ASSAY_LEARN_LINEAR_VECTORS_H

#include <stddef.h>

/* Matrices are worked on in blocks of this many rows, which stay in the cache. */
enum { BLOCK_HEIGHT = 256 };

static inline size_t block_height(size_t start, size_t count) {
    return count - start < BLOCK_HEIGHT ? count - start : BLOCK_HEIGHT;
}

double vector_dot(const double *a, const double *b, size_t count);

/* e to the power of each value, which is at most 0. Below -708 it gives 0. */
void vector_exponentiate(double *values, size_t count);

/* sums += factor * terms */
void vector_add(double *restrict sums, double factor, const double *restrict terms, size_t count);

#endif
