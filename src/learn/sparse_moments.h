/* The weighted mean and variance of each column of a sparse block, over some of its rows. */
#ifndef ASSAY_LEARN_SPARSE_MOMENTS_H
#define ASSAY_LEARN_SPARSE_MOMENTS_H

#include "data/sparse.h"

typedef struct Moments {
    double weight;
    double mean;
    double variance; /* divisor `weight` */
} Moments;

/* Fills zeroed moments, `stride` apart, in two passes over the rows' entries. */
void sparse_moments(const SparseBlock *block, const int32_t *rows, const double *weights,
                    size_t count, size_t stride, Moments *moments);

/* Whether the variance is no more than rounding in the mean would leave of a constant. */
static inline bool moments_are_constant(Moments moments) {
    return moments.variance <= 1e-18 * moments.mean * moments.mean;
}

#endif
