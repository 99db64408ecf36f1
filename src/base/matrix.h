/* Products of dense matrices, by BLIS, and Cholesky's factor, by LAPACK.
 *
 * A call runs on the caller's thread alone, and any number of threads may call at once. Its result
 * depends on the operands, their shapes and the processor's instructions, and on nothing else. */
#ifndef ASSAY_BASE_MATRIX_H
#define ASSAY_BASE_MATRIX_H

#include "base/context.h"

/* A view: cell (i, j) is number i * row_step + j * column_step of `cells`. */
typedef struct Matrix {
    const double *cells;
    size_t rows;
    size_t columns;
    size_t row_step;
    size_t column_step;
} Matrix;

static inline Matrix matrix_by_rows(const double *cells, size_t rows, size_t columns) {
    return (Matrix){cells, rows, columns, columns, 1};
}

static inline Matrix matrix_by_columns(const double *cells, size_t rows, size_t columns) {
    return (Matrix){cells, rows, columns, 1, rows};
}

static inline Matrix matrix_transposed(Matrix a) {
    return (Matrix){a.cells, a.columns, a.rows, a.column_step, a.row_step};
}

/* The two products write the cells of `c`, which they do not
 * read if beta is 0. A call costs 2 microseconds at least. It polls only as it starts, so keep it
 * under some 10^9 multiplications. */

/* c = alpha a b + beta c */
MUST_USE Status matrix_multiply(Context *context, double alpha, Matrix a, Matrix b, double beta,
                                Matrix c);

/* c = alpha a'a + beta c, on and above the diagonal only. */
MUST_USE Status matrix_gram(Context *context, double alpha, Matrix a, double beta, Matrix c);

/* Overwrites the upper triangle of a symmetric matrix A, stored by columns `step` apart, with the R
 * for which R'R = A. `is_definite` is false, and R unfinished, if a pivot is not positive. */
MUST_USE Status cholesky_factor(Context *context, double *cells, size_t order, size_t step,
                                bool *is_definite);

/* Overwrites `values` with the x for which R x = values, for an upper triangle R stored as above.
 */
MUST_USE Status triangle_solve(Context *context, const double *triangle, size_t order, size_t step,
                               double *values);

/* Overwrites such a triangle, which has no 0 on its diagonal, with its inverse. */
MUST_USE Status triangle_invert(Context *context, double *triangle, size_t order, size_t step);

/* Overwrites `values` with the x for which R'R x = values. O(order^2). */
MUST_USE Status cholesky_solve(Context *context, const double *factor, size_t order, size_t step,
                               double *values);

#endif
