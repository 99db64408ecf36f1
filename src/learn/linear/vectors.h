/* The inner loops of the linear learners. Sums over vectors run in a fixed order; those over
 * blocks depend in their last bits on the processor's instructions. */
#ifndef ASSAY_LEARN_LINEAR_VECTORS_H
#define ASSAY_LEARN_LINEAR_VECTORS_H

#include "base/context.h"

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

/* products = a * b, place by place. They may overwrite `b`. */
void vector_multiply(double *products, const double *a, const double *b, size_t count);

/* Some rows of a matrix, stored by columns. Its products go through BLIS unless they are thin,
 * since BLIS first copies its operands. */
typedef struct Block {
    const double *cells;
    size_t height;
    size_t width;
} Block;

/* Unset cells that start a line of the cache, so that no wide load straddles two. */
MUST_USE Status block_allocate(Arena *arena, size_t count, double **cells);

/* sums += B v, for each of `count` vectors v. They lie end to end, and so do their sums. */
MUST_USE Status block_add_products(Context *context, Block block, const double *vectors,
                                   size_t count, double *sums);

/* sums += B'v, likewise. */
MUST_USE Status block_add_transposed(Context *context, Block block, const double *vectors,
                                     size_t count, double *sums);

/* Adds sign * B'B to the upper triangle of a square, whose columns are `step` apart. */
MUST_USE Status block_add_gram(Context *context, Block block, double sign, double *square,
                               size_t step);

#endif
