/* Weighted sums of a design's columns: the model of both `linear` and `logistic`. */
#include "learn/linear/formula.h"

#include "base/limits.h"
#include "learn/linear/vectors.h"
#include "learn/sparse_design.h"

#include <string.h>

Status formula_check_size(Context *context, const Dataset *dataset, const char *learner) {
    const bool has_few_rows = dataset->row_count <= MAX_SOLVED_COLUMNS;
    return design_check_size(context, dataset, learner,
                             has_few_rows ? MAX_COLUMNS : MAX_SOLVED_COLUMNS,
                             has_few_rows ? "at most" : "where there are more rows than that");
}

Status design_keep(Arena *arena, Design *design, const bool *is_kept) {
    DesignColumn *columns = NULL;
    NEW(arena, columns, design->width);
    size_t width = 0;
    for (size_t column = 0; column < design->width; column++) {
        if (is_kept[column]) {
            columns[width++] = design->columns[column];
        }
    }
    design->columns = columns;
    design->products = width == design->width ? design->products : NULL;
    design->width = width;
    return ASSAY_OK;
}

void design_fill_terms(const Design *design, const int32_t *rows, size_t count, double *block) {
    for (size_t row = 0; row < count; row++) {
        block[row] = 1;
    }
    design_fill_block(design, rows, count, block + count);
}

static Status apply_sparse(Context *context, const Formula *formula, const int32_t *rows,
                           size_t count, size_t stride, double *sums) {
    const Design *design = &formula->design;
    const ArenaMark mark = arena_mark(context->arena);
    SparseBlock entries;
    TRY(sparse_design_encode(context->arena, design, rows, count, &entries));
    for (size_t equation = 0; equation < formula->equation_count; equation++) {
        const double *own = formula->coefficients + equation * (design->width + 1);
        const double origin = own[0] - vector_dot(own + 1, design->sparse->shifts, design->width);
        for (size_t row = 0; row < count; row++) {
            sums[row * stride + equation] = origin + sparse_dot(&entries, row, own + 1);
        }
        TRY(progress_poll(context));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status formula_apply(Context *context, const Formula *formula, const int32_t *rows, size_t count,
                     size_t stride, double *sums) {
    if (formula->design.sparse != NULL) {
        return apply_sparse(context, formula, rows, count, stride, sums);
    }
    const size_t width = formula->design.width;
    const size_t equations = formula->equation_count;
    const ArenaMark mark = arena_mark(context->arena);
    double *block = NULL;
    double *totals = NULL;
    TRY(block_allocate(context->arena, block_height(0, count) * (width + 1), &block));
    TRY(block_allocate(context->arena, block_height(0, count) * equations, &totals));
    for (size_t start = 0; start < count; start += BLOCK_HEIGHT) {
        const size_t height = block_height(start, count);
        design_fill_terms(&formula->design, rows + start, height, block);
        memset(totals, 0, equations * height * sizeof *totals);
        TRY(block_add_products(context, (Block){block, height, width + 1}, formula->coefficients,
                               equations, totals));
        for (size_t row = 0; row < height; row++) {
            for (size_t equation = 0; equation < equations; equation++) {
                sums[(start + row) * stride + equation] = totals[equation * height + row];
            }
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status formula_describe(Arena *arena, const Formula *formula, const DesignColumn *target,
                        Description *description) {
    const size_t width = formula->design.width;
    const size_t equations = formula->equation_count;
    const double spread = target->scale > 0 ? 1 / target->scale : 0;
    Design design = formula->design;
    TRY(design_name_columns(arena, &design));
    Term *terms = NULL;
    double *numbers = NULL;
    NEW(arena, terms, width + 1);
    NEW(arena, numbers, (width + 1) * equations);
    terms[0] = (Term){"(intercept)", numbers};
    for (size_t index = 1; index <= width; index++) {
        terms[index].coefficients = numbers + index * equations;
        TRY(allocated(terms[index].name = design_column_name(arena, &design.columns[index - 1])));
    }
    for (size_t equation = 0; equation < equations; equation++) {
        const double *own = formula->coefficients + equation * (width + 1);
        double intercept = own[0] * spread + target->centre;
        for (size_t index = 1; index <= width; index++) {
            const DesignColumn *column = &design.columns[index - 1];
            const double slope = own[index] * column->scale * spread;
            numbers[index * equations + equation] = slope * (column->unit / target->unit);
            intercept -= slope * column->centre;
        }
        numbers[equation] = intercept / target->unit;
    }
    description->terms = terms;
    description->term_count = width + 1;
    description->equation_count = equations;
    return ASSAY_OK;
}
