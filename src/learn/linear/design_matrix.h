/* The matrix X of a design's training rows: a column of ones, then the design's columns. A solver
 * sees it only through X b, X'r and X' diag(f) X. */
#ifndef ASSAY_LEARN_LINEAR_DESIGN_MATRIX_H
#define ASSAY_LEARN_LINEAR_DESIGN_MATRIX_H

#include "learn/sparse_design.h"

typedef struct DesignMatrix {
    size_t row_count;
    size_t term_count;
    size_t equation_count;
    double *cells;  /* block of rows by block, each stored by columns */
    double *scores; /* of one block */
    double *scaled; /* a copy of one block */

    /* For a sparse design, in place of `cells` and `scaled`. */
    const double *shifts;
    SparseBlock entries;
    double *slopes; /* [column][equation], as are their sums in X'r */
    double *slope_sums;
} DesignMatrix;

MUST_USE Status design_matrix_open(Context *context, const Design *design, size_t equation_count,
                                   DesignMatrix *matrix);

/* At most BLOCK_HEIGHT of the design's rows, and their part of X b. */
typedef struct ScoredBlock {
    size_t start;
    size_t height;
    double *scores; /* [equation][row], and then a further `height` zeros */
} ScoredBlock;

typedef Status (*BlockVisitor)(Context *context, void *state, ScoredBlock block);

/* Shows X b to `visit`, block by block. Unless `sums` is NULL, it adds X'r to them, where r is what
 * `visit` leaves in place of the scores. Both b and the sums are [equation][term]. */
MUST_USE Status design_matrix_pass(Context *context, const DesignMatrix *matrix,
                                   const double *coefficients, BlockVisitor visit, void *state,
                                   double *sums);

/* Adds a block's X' diag(sign * factors) X to the upper triangle of a square, whose columns are
 * `step` apart. No factor is negative. Not for a sparse design. */
MUST_USE Status design_matrix_add_gram(Context *context, const DesignMatrix *matrix,
                                       ScoredBlock block, double sign, const double *factors,
                                       double *square, size_t step);

#endif
