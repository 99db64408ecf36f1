/* Products with a design matrix. A block is read from memory once for both X b and X'r. */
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
    TRY(block_allocate(context->arena, (equation_count + 1) * tallest, &matrix->scores));
    if (design->sparse != NULL) {
        matrix->shifts = design->sparse->shifts;
        NEW_UNSET(context->arena, matrix->slopes, equation_count * design->width);
        NEW_UNSET(context->arena, matrix->slope_sums, equation_count * design->width);
        return sparse_design_encode(context->arena, design, design->rows, design->count,
                                    &matrix->entries);
    }
    TRY(block_allocate(context->arena, design->count * terms, &matrix->cells));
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

/* For the scaled entries S and their shifts c, X b = b0 - c'b + S b. `work` is by equation. */
static void score_sparse(const DesignMatrix *matrix, const double *origins, ScoredBlock block,
                         double *restrict work) {
    const SparseBlock *entries = &matrix->entries;
    const size_t count = matrix->equation_count;
    for (size_t row = 0; row < block.height; row++) {
        memcpy(work, origins, count * sizeof *work);
        const int64_t *span = entries->starts + block.start + row;
        if (count == 1) {
            *work += sparse_dot(entries, block.start + row, matrix->slopes);
        }
        for (int64_t at = span[0]; count > 1 && at < span[1]; at++) {
            const double *slopes = matrix->slopes + (size_t)entries->columns[at] * count;
            for (size_t equation = 0; equation < count; equation++) {
                work[equation] += entries->values[at] * slopes[equation];
            }
        }
        for (size_t equation = 0; equation < count; equation++) {
            block.scores[equation * block.height + row] = work[equation];
        }
    }
}

/* Adds to S'r, and to the total of r in each equation. */
static void gather_sparse(const DesignMatrix *matrix, ScoredBlock block, double *restrict work,
                          double *totals) {
    const SparseBlock *entries = &matrix->entries;
    const size_t count = matrix->equation_count;
    for (size_t row = 0; row < block.height; row++) {
        for (size_t equation = 0; equation < count; equation++) {
            totals[equation] += work[equation] = block.scores[equation * block.height + row];
        }
        const int64_t *span = entries->starts + block.start + row;
        for (int64_t at = span[0]; count == 1 && at < span[1]; at++) {
            matrix->slope_sums[entries->columns[at]] += entries->values[at] * *work;
        }
        for (int64_t at = span[0]; count > 1 && at < span[1]; at++) {
            double *sums = matrix->slope_sums + (size_t)entries->columns[at] * count;
            for (size_t equation = 0; equation < count; equation++) {
                sums[equation] += entries->values[at] * work[equation];
            }
        }
    }
}

static Status pass_sparse(Context *context, const DesignMatrix *matrix, const double *coefficients,
                          BlockVisitor visit, void *state, double *sums) {
    const size_t count = matrix->equation_count;
    const size_t width = matrix->term_count - 1;
    const ArenaMark mark = arena_mark(context->arena);
    double *origins = NULL;
    double *totals = NULL;
    double *work = NULL;
    NEW(context->arena, origins, count);
    NEW(context->arena, totals, count);
    NEW(context->arena, work, count);
    for (size_t equation = 0; equation < count; equation++) {
        const double *own = coefficients + equation * matrix->term_count;
        origins[equation] = own[0] - vector_dot(own + 1, matrix->shifts, width);
        for (size_t column = 0; column < width; column++) {
            matrix->slopes[column * count + equation] = own[column + 1];
        }
    }
    if (sums != NULL) {
        memset(matrix->slope_sums, 0, count * width * sizeof *sums);
    }
    for (size_t start = 0; start < matrix->row_count; start += BLOCK_HEIGHT) {
        const ScoredBlock block = {start, block_height(start, matrix->row_count), matrix->scores};
        memset(block.scores + count * block.height, 0, block.height * sizeof *block.scores);
        score_sparse(matrix, origins, block, work);
        TRY(visit(context, state, block));
        if (sums != NULL) {
            gather_sparse(matrix, block, work, totals);
        }
        TRY(progress_poll(context));
    }
    for (size_t equation = 0; sums != NULL && equation < count; equation++) {
        double *own = sums + equation * matrix->term_count;
        own[0] += totals[equation];
        for (size_t column = 0; column < width; column++) {
            own[column + 1] += matrix->slope_sums[column * count + equation] -
                               totals[equation] * matrix->shifts[column];
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status design_matrix_pass(Context *context, const DesignMatrix *matrix, const double *coefficients,
                          BlockVisitor visit, void *state, double *sums) {
    if (matrix->entries.starts != NULL) {
        return pass_sparse(context, matrix, coefficients, visit, state, sums);
    }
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
