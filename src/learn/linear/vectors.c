/* The inner loops of the linear learners, on vectors too short to repay a call of the BLAS. */
#include "learn/linear/vectors.h"

#include "base/matrix.h"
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

KERNEL void multiply(double *products, const double *a, const double *b, size_t count) {
    for (size_t index = 0; index < count; index++) {
        products[index] = a[index] * b[index];
    }
}

DISPATCH(best_multiply, multiply,
         (double *products, const double *a, const double *b, size_t count),
         (products, a, b, count))

void vector_multiply(double *products, const double *a, const double *b, size_t count) {
    best_multiply(products, a, b, count);
}

enum { MIN_BLIS_SIZE = 24 };

/* Thin products take this many columns with one or two vectors, all of whose sums fit registers. */
enum { GROUP = 4, MAX_LANES = 8 };

KERNEL void add_group(Block block, size_t first, const double *vectors, size_t count,
                      double *restrict sums) {
    const double *restrict cells = block.cells + first * block.height;
    double factors[2][GROUP];
    for (size_t vector = 0; vector < count; vector++) {
        memcpy(factors[vector], vectors + vector * block.width + first, sizeof *factors);
    }
#pragma GCC ivdep
    for (size_t row = 0; row < block.height; row++) {
        const double values[GROUP] = {cells[row], cells[block.height + row],
                                      cells[2 * block.height + row], cells[3 * block.height + row]};
        for (size_t vector = 0; vector < count; vector++) {
            const double *own = factors[vector];
            sums[vector * block.height + row] += (own[0] * values[0] + own[1] * values[1]) +
                                                 (own[2] * values[2] + own[3] * values[3]);
        }
    }
}

/* Each sum has as many lanes as a register. */
KERNEL void dot_group(Block block, size_t first, const double *vectors, size_t count, size_t lanes,
                      double *sums) {
    const double *cells = block.cells + first * block.height;
    const size_t whole = block.height - block.height % lanes;
    double totals[2 * GROUP][MAX_LANES] = {{0}};
    for (size_t row = 0; row < whole; row += lanes) {
#pragma GCC unroll 1
        for (size_t lane = 0; lane < lanes; lane++) {
#pragma GCC unroll 8
            for (size_t pair = 0; pair < count * GROUP; pair++) {
                totals[pair][lane] += vectors[pair / GROUP * block.height + row + lane] *
                                      cells[pair % GROUP * block.height + row + lane];
            }
        }
    }
#pragma GCC unroll 8
    for (size_t pair = 0; pair < count * GROUP; pair++) {
        const double *own = totals[pair];
        double total =
            ((own[0] + own[4]) + (own[2] + own[6])) + ((own[1] + own[5]) + (own[3] + own[7]));
        for (size_t row = whole; row < block.height; row++) {
            total += vectors[pair / GROUP * block.height + row] *
                     cells[pair % GROUP * block.height + row];
        }
        sums[pair / GROUP * block.width + first + pair % GROUP] += total;
    }
}

/* Asks for one of `slices` of the group after next, which is seldom in the cache yet. */
KERNEL void prefetch_slice(Block block, size_t column, size_t slice, size_t slices) {
    const size_t length = GROUP * block.height;
    const double *ahead = block.cells + column * block.height + 2 * length;
    const size_t end = column + 3 * GROUP <= block.width ? length * (slice + 1) / slices : 0;
    for (size_t place = length * slice / slices; place < end; place += MAX_LANES) {
        __builtin_prefetch(ahead + place);
    }
}

KERNEL void add_thin(Block block, const double *vectors, size_t count, double *sums) {
    size_t column = 0;
    for (; column + GROUP <= block.width; column += GROUP) {
        size_t vector = 0;
        for (; vector + 2 <= count; vector += 2) {
            prefetch_slice(block, column, vector / 2, count / 2);
            add_group(block, column, vectors + vector * block.width, 2,
                      sums + vector * block.height);
        }
        if (vector < count) {
            add_group(block, column, vectors + vector * block.width, 1,
                      sums + vector * block.height);
        }
    }
    for (; column < block.width; column++) {
        for (size_t vector = 0; vector < count; vector++) {
            add(sums + vector * block.height, vectors[vector * block.width + column],
                block.cells + column * block.height, block.height);
        }
    }
}

KERNEL void dot_thin(Block block, const double *vectors, size_t count, size_t lanes, double *sums) {
    size_t column = 0;
    for (; column + GROUP <= block.width; column += GROUP) {
        size_t vector = 0;
        for (; vector + 2 <= count; vector += 2) {
            dot_group(block, column, vectors + vector * block.height, 2, lanes,
                      sums + vector * block.width);
        }
        if (vector < count) {
            dot_group(block, column, vectors + vector * block.height, 1, lanes,
                      sums + vector * block.width);
        }
    }
    for (; column < block.width; column++) {
        for (size_t vector = 0; vector < count; vector++) {
            sums[vector * block.width + column] += dot(
                vectors + vector * block.height, block.cells + column * block.height, block.height);
        }
    }
}

KERNEL void multiply_thin(Block block, bool is_transposed, const double *vectors, size_t count,
                          size_t lanes, double *sums) {
    if (is_transposed) {
        dot_thin(block, vectors, count, lanes, sums);
    } else {
        add_thin(block, vectors, count, sums);
    }
}

WITH_AVX512 static void thin_with_avx512(Block block, bool is_transposed, const double *vectors,
                                         size_t count, double *sums) {
    multiply_thin(block, is_transposed, vectors, count, MAX_LANES, sums);
}

WITH_AVX2 static void thin_with_avx2(Block block, bool is_transposed, const double *vectors,
                                     size_t count, double *sums) {
    multiply_thin(block, is_transposed, vectors, count, LANES, sums);
}

static void best_thin(Block block, bool is_transposed, const double *vectors, size_t count,
                      double *sums) {
    if (HAS_AVX512()) {
        thin_with_avx512(block, is_transposed, vectors, count, sums);
    } else if (HAS_AVX2()) {
        thin_with_avx2(block, is_transposed, vectors, count, sums);
    } else {
        multiply_thin(block, is_transposed, vectors, count, LANES, sums);
    }
}

Status block_allocate(Arena *arena, size_t count, double **cells) {
    NEW_UNSET(arena, *cells, count + MAX_LANES);
    *cells += (0 - (uintptr_t)*cells) / sizeof **cells % MAX_LANES;
    return ASSAY_OK;
}

static Matrix matrix_of(Block block) {
    return matrix_by_columns(block.cells, block.height, block.width);
}

Status block_add_products(Context *context, Block block, const double *vectors, size_t count,
                          double *sums) {
    if (count >= MIN_BLIS_SIZE && block.width >= MIN_BLIS_SIZE) {
        return matrix_multiply(context, 1, matrix_of(block),
                               matrix_by_columns(vectors, block.width, count), 1,
                               matrix_by_columns(sums, block.height, count));
    }
    best_thin(block, false, vectors, count, sums);
    return progress_poll(context);
}

Status block_add_transposed(Context *context, Block block, const double *vectors, size_t count,
                            double *sums) {
    if (count >= MIN_BLIS_SIZE && block.width >= MIN_BLIS_SIZE) {
        return matrix_multiply(context, 1, matrix_transposed(matrix_of(block)),
                               matrix_by_columns(vectors, block.height, count), 1,
                               matrix_by_columns(sums, block.width, count));
    }
    best_thin(block, true, vectors, count, sums);
    return ASSAY_OK;
}

Status block_add_gram(Context *context, Block block, double sign, double *square, size_t step) {
    if (block.width >= MIN_BLIS_SIZE) {
        return matrix_gram(context, sign, matrix_of(block), 1,
                           (Matrix){square, block.width, block.width, 1, step});
    }
    for (size_t column = 0; column < block.width; column++) {
        double products[MIN_BLIS_SIZE] = {0};
        best_thin((Block){block.cells, block.height, column + 1}, true,
                  block.cells + column * block.height, 1, products);
        add(square + column * step, sign, products, column + 1);
    }
    return progress_poll(context);
}
