/* The inner loops of the linear learners: several times faster than the reference BLAS. */
#include "learn/linear/vectors.h"

#include "base/processor.h"

#include <math.h>
#include <stdint.h>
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

/* With x = n ln 2 + r and r at most half of ln 2 in size, e^x = 2^n e^r, and Taylor's series for
 * e^r ends within rounding. */
KERNEL void exponentiate_lanes(double *values) {
    typedef uint64_t Bits __attribute__((vector_size(sizeof(Lanes))));
    static const double inverse_factorials[] = {1.0 / 479001600,
                                                1.0 / 39916800,
                                                1.0 / 3628800,
                                                1.0 / 362880,
                                                1.0 / 40320,
                                                1.0 / 5040,
                                                1.0 / 720,
                                                1.0 / 120,
                                                1.0 / 24,
                                                1.0 / 6,
                                                1.0 / 2,
                                                1,
                                                1};
    const double rounder = 0x1.8p52 + 1023;  /* a sum with it ends in the bits of 2^n's exponent */
    const double ln2_high = 0x1.62e42feep-1; /* short enough for its multiples to be exact */
    const double ln2_low = 0x1.a39ef35793c76p-33;
    const double least = -708;
    Lanes x;
    memcpy(&x, values, sizeof x);
    const Lanes rounded = x * M_LOG2E + rounder;
    const Lanes n = rounded - rounder;
    const Lanes r = (x - n * ln2_high) - n * ln2_low;
    Lanes sum = r * (1.0 / 6227020800) + inverse_factorials[0];
    for (size_t term = 1; term < sizeof inverse_factorials / sizeof(double); term++) {
        sum = sum * r + inverse_factorials[term];
    }
    const Bits powers = (Bits)(sum * (Lanes)((Bits)rounded << 52U)) & ~(Bits)(x < least);
    memcpy(values, &powers, sizeof powers);
}

KERNEL void exponentiate(double *values, size_t count) {
    const size_t whole = count - count % LANES;
    for (size_t index = 0; index < whole; index += LANES) {
        exponentiate_lanes(values + index);
    }
    if (whole < count) {
        double rest[LANES] = {0};
        memcpy(rest, values + whole, count % LANES * sizeof *rest);
        exponentiate_lanes(rest);
        memcpy(values + whole, rest, count % LANES * sizeof *rest);
    }
}

WITH_AVX2 static void wide_exponentiate(double *values, size_t count) {
    exponentiate(values, count);
}

WITH_AVX2 static double wide_dot(const double *a, const double *b, size_t count) {
    return dot(a, b, count);
}

WITH_AVX2 static void wide_add(double *restrict sums, double factor, const double *restrict terms,
                               size_t count) {
    add(sums, factor, terms, count);
}

void vector_exponentiate(double *values, size_t count) {
    if (HAS_AVX2()) {
        wide_exponentiate(values, count);
    } else {
        exponentiate(values, count);
    }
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
