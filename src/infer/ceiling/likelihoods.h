/* Likelihoods on a grid, as both of the check's models integrate over one. */
#ifndef ASSAY_INFER_CEILING_LIKELIHOODS_H
#define ASSAY_INFER_CEILING_LIKELIHOODS_H

#include <math.h>
#include <stddef.h>

/* In place, and scaled so that the greatest is 1. */
static inline void likelihoods_from_logs(double *values, size_t count) {
    double greatest = -INFINITY;
    for (size_t index = 0; index < count; index++) {
        greatest = fmax(greatest, values[index]);
    }
    for (size_t index = 0; index < count; index++) {
        values[index] = exp(values[index] - greatest);
    }
}

#endif
