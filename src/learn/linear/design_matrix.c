/* Products with a dense design matrix. A block is read from memory once for both X b and X'r. */
#include "learn/linear/design_matrix.h"

#include "learn/linear/formula.h"
#include "learn/linear/vectors.h"

#include <math.h>
#include <string.h>

Status design_matrix_open(Context *context, const Design *design, size_t equation_count,
                          DesignMatrix *matrix) {
    const size_t terms = design->width + 1;
    const size_t tallest = block_height(0, design->count);
    *matrix = (DesignMatrix){
        .row_count = design->count, .term_count = terms, .equation_count = equation_count};
    TRY(block_allocate(context->arena, design->count * terms, &matrix->cells));
    TRY(block_allocate(context->arena, (equation_count + 1) * tallest, &matrix->scores));
    TRY(block_allocate(context->arena, terms * tallest, &matrix->scaled));
    for (size_t start = 0; start < design->count; start += BLOCK_HEIGHT) {
        TRY(progress_poll(context));
        design_fill_terms(design, design->rows + start, block_height(start, design->count),
                          matrix->cells + start * terms);
    }
    return ASSAY_OK;
}

static const double *term_of(const DesignMatrix *matrix, ScoredBlock block, size_t term) {
    return matrix->cells + block.start * matrix->term_count + term * block.height;
}

Status design_matrix_pass(Context *context, const DesignMatrix *matrix, const double *coefficients,
                          BlockVisitor visit, void *state, double *sums) {
    for (size_t start = 0; start < matrix->row_count; start += BLOCK_HEIGHT) {
        const ScoredBlock block = {start, block_height(start, matrix->row_count), matrix->scores};
        const Block rows = {term_of(matrix, block, 0), block.height, matrix->term_count};
        const size_t count = matrix->equation_count;
        memset(block.scores, 0, (count + 1) * block.height * sizeof *block.scores);
        TRY(block_add_products(context, rows, coefficients, count, block.scores));
        TRY(visit(context, state, block));
        TRY(sums == NULL ? ASSAY_OK
                         : block_add_transposed(context, rows, block.scores, count, sums));
    }
    return ASSAY_OK;
}

Status design_matrix_add_gram(Context *context, const DesignMatrix *matrix, ScoredBlock block,
                              double sign, const double *factors, double *square, size_t step) {
    const size_t terms = matrix->term_count;
    const size_t height = block.height;
    double roots[BLOCK_HEIGHT];
    for (size_t row = 0; row < height; row++) {
        roots[row] = sqrt(factors[row]);
    }
    for (size_t term = 0; term < terms; term++) {
        vector_multiply(matrix->scaled + term * height, roots, term_of(matrix, block, term),
                        height);
    }
    return block_add_gram(context, (Block){matrix->scaled, height, terms}, sign, square, step);
}
