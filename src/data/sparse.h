/* A block of numeric features that are mostly 0, held as compressed sparse rows. */
#ifndef ASSAY_DATA_SPARSE_H
#define ASSAY_DATA_SPARSE_H

#include "data/table.h"

struct SparseBlock {
    size_t row_count;
    size_t column_count;
    size_t first_number;    /* its columns are called x1, x2 and so on, or from x0 */
    const int64_t *starts;  /* row r has the entries from starts[r] up to starts[r + 1] */
    const int32_t *columns; /* by entry, ascending within a row */
    const double *values;   /* by entry; one may be 0, and NaN is missing */
    size_t most_cells;      /* once filled in, for a small file must not take much memory; or 0 */
};

/* Whether it is large and empty enough to be kept as it is. Any other block is filled in, and so
 * has the exact solvers of a dense table. */
bool sparse_is_worth_keeping(const SparseBlock *block);

bool sparse_can_be_filled(const SparseBlock *block);

static inline size_t sparse_entry_count(const SparseBlock *block) {
    return (size_t)block->starts[block->row_count];
}

/* Whether it has the form that the columns of a block or an array have. */
bool is_array_column_name(const char *name);

/* NULL if memory runs out. */
const char *sparse_column_name(Arena *arena, const SparseBlock *block, size_t column);

/* O(log of the row's entries). */
double sparse_cell(const SparseBlock *block, size_t row, size_t column);

/* Whether sums of products over the entries alone lose no accuracy that matters: no value is
 * missing or has a square out of range, and no column lies far from 0 for its spread. */
bool sparse_is_moderate(const SparseBlock *block);

/* The block's columns with their zeros, and then `others`. Past the limit it is refused, and
 * `reason` says what needs them and the cure: "c45 needs every cell; use ...". */
MUST_USE Status sparse_fill_in(Context *context, const SparseBlock *block, const char *source,
                               const char *reason, const Column *others, size_t other_count,
                               Column **columns);

/* Puts the columns of the table's block before its own. */
MUST_USE Status table_fill_in(Context *context, const char *reason, Table *table);

/* The given rows, in the given order. */
MUST_USE Status sparse_select(Arena *arena, const int32_t *rows, size_t count,
                              const SparseBlock **block);

/* Adds the rows of `more`, which has the same columns. */
MUST_USE Status sparse_append(Arena *arena, const SparseBlock *more, const SparseBlock **block);

#endif
