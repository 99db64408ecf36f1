/* The inner loops of the linear learners: several times faster than the reference BLAS. */
#include "learn/linear/vectors.h"

#include "base/processor.h"

#include <string.h>

typedef double Lanes __attribute__((vector_size(4 * sizeof(double))));
enum { LANES = 4, STRIDE = 2 * LANES };

KERNEL void add_products(Lanes *sums, const double *a, const double *b) {
    Lanes left;
    Lanes right;
    memcpy(&left, a, sizeof left);
    memcpy(&right, b, sizeof right);
    *sums += left * right;
}

KERNEL double dot(const double *a, const double *b, size_t count) {
    Lanes even = {0};
    Lanes odd = {0};
    size_t index = 0;
    for (; index + STRIDE <= count; index += STRIDE) {
        add_products(&even, a + index, b + index);
        add_products(&odd, a + index + LANES, b + index + LANES);
    }
    even += odd;
    double total = (even[0] + even[1]) + (even[2] + even[3]);
    for (; index < count; index++) {
        total += a[index] * b[index];
    }
    return total;
}

KERNEL void add(double *restrict sums, double factor, const double *restrict terms, size_t count) {
    for (size_t index = 0; index < count; index++) {
        sums[index] += factor * terms[index];
    }
}

WITH_AVX2 static double wide_dot(const double *a, const double *b, size_t count) {
    return dot(a, b, count);
}

WITH_AVX2 static void wide_add(double *restrict sums, double factor, const double *restrict terms,
                               size_t count) {
    add(sums, factor, terms, count);
}

double vector_dot(const double *a, const double *b, size_t count) {
    return HAS_AVX2() ? wide_dot(a, b, count) : dot(a, b, count);
}

void vector_add(double *restrict sums, double factor, const double *restrict terms, size_t count) {
    if (HAS_AVX2()) {
        wide_add(sums, factor, terms, count);
    } else {
        add(sums, factor, terms, count);
    }
}
