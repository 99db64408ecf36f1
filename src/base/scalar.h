/* Functions of one or two numbers that the C library lacks. */
#ifndef ASSAY_BASE_SCALAR_H
#define ASSAY_BASE_SCALAR_H

#include <math.h>
#include <stddef.h>

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

/* The probability that has these log odds. */
static inline double expit(double logit) {
    return 1 / (1 + exp(-logit));
}

#endif
