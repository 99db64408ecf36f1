/* Reshaping a sparse block, and filling it in. */
#include "data/sparse.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/number.h"

enum { MIN_KEPT_COLUMNS = 1000, MIN_KEPT_CELLS = 1000000, MIN_CELLS_PER_ENTRY = 10 };

static size_t most_filled_cells(size_t entries) {
    return MAX_DESIGN_CELLS + MAX_CELLS_PER_ENTRY * entries;
}

bool sparse_is_worth_keeping(const SparseBlock *block) {
    const size_t cells = block->row_count * block->column_count;
    const bool is_wide = block->column_count > MIN_KEPT_COLUMNS && cells > MIN_KEPT_CELLS;
    return cells > MIN_CELLS_PER_ENTRY * sparse_entry_count(block) &&
           (is_wide || cells > FREELY_FILLED_CELLS);
}

bool sparse_can_be_filled(const SparseBlock *block) {
    return block->column_count <= MAX_COLUMNS &&
           block->row_count * block->column_count <= most_filled_cells(sparse_entry_count(block));
}

bool is_array_column_name(const char *name) {
    return name[0] == 'x' && strspn(name + 1, "0123456789") == strlen(name + 1);
}

const char *sparse_column_name(Arena *arena, const SparseBlock *block, size_t column) {
    return arena_format(arena, "x%zu", column + block->first_number);
}

double sparse_cell(const SparseBlock *block, size_t row, size_t column) {
    int64_t low = block->starts[row];
    for (int64_t high = block->starts[row + 1]; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if ((size_t)block->columns[middle] < column) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool is_held = low < block->starts[row + 1] && (size_t)block->columns[low] == column;
    return is_held ? block->values[low] : 0;
}

/* Only a column without a 0 can lie far from 0, so it is one of the first row's. */
bool sparse_is_moderate(const SparseBlock *block) {
    const double farthest = 1e100;
    const double min_spread = 1e-4;
    bool is_moderate = true;
    for (size_t at = 0; at < sparse_entry_count(block); at++) {
        const double size = fabs(block->values[at]);
        is_moderate &= size < farthest && (size == 0 || size > 1 / farthest);
    }
    for (int64_t at = 0; is_moderate && at < block->starts[1]; at++) {
        const double first = block->values[at];
        double spread = 0;
        for (size_t row = 1; row < block->row_count && spread <= min_spread * fabs(first); row++) {
            spread =
                fmax(spread, fabs(sparse_cell(block, row, (size_t)block->columns[at]) - first));
        }
        is_moderate = spread == 0 || spread > min_spread * fabs(first);
    }
    return is_moderate;
}

Status sparse_fill_in(Context *context, const SparseBlock *block, const char *source,
                      const char *reason, const Column *others, size_t other_count,
                      Column **columns) {
    const size_t rows = block->row_count;
    if (block->column_count > MAX_COLUMNS) {
        return BAD_INPUT(context,
                         "%s: has more columns than the limit of %s for a full table, and %s",
                         source, number_count(MAX_COLUMNS).text, reason);
    }
    size_t most = most_filled_cells(sparse_entry_count(block));
    most = block->most_cells > 0 && block->most_cells < most ? block->most_cells : most;
    if (rows * block->column_count > most) {
        return BAD_INPUT(context,
                         "%s: is too sparse to hold as a full table: %s rows of %s columns are "
                         "past the limit of %s cells, and %s",
                         source, number_count(rows).text, number_count(block->column_count).text,
                         number_count(most).text, reason);
    }
    Column *filled = NULL;
    double *cells = NULL;
    NEW(context->arena, filled, block->column_count + other_count);
    NEW(context->arena, cells, rows * block->column_count);
    for (size_t column = 0; column < block->column_count; column++) {
        filled[column] = (Column){.name = sparse_column_name(context->arena, block, column),
                                  .numbers = cells + column * rows,
                                  .declared = true};
        TRY(allocated(filled[column].name));
    }
    for (size_t row = 0; row < rows; row++) {
        for (int64_t at = block->starts[row]; at < block->starts[row + 1]; at++) {
            cells[(size_t)block->columns[at] * rows + row] = block->values[at];
        }
        TRY(progress_poll(context));
    }
    for (size_t other = 0; other < other_count; other++) {
        filled[block->column_count + other] = others[other];
    }
    *columns = filled;
    return ASSAY_OK;
}

Status table_fill_in(Context *context, const char *reason, Table *table) {
    TRY(sparse_fill_in(context, table->sparse, table->source, reason, table->columns,
                       table->column_count, &table->columns));
    table->column_count += table->sparse->column_count;
    table->sparse = NULL;
    return ASSAY_OK;
}

/* A block that is being written row by row. */
typedef struct Copy {
    SparseBlock *block;
    int64_t *starts;
    int32_t *columns;
    double *values;
} Copy;

static Status copy_start(Arena *arena, const SparseBlock *like, size_t rows, size_t entries,
                         Copy *copy) {
    NEW(arena, copy->block, 1);
    NEW(arena, copy->starts, rows + 1);
    NEW_UNSET(arena, copy->columns, entries);
    NEW_UNSET(arena, copy->values, entries);
    *copy->block = *like;
    copy->block->row_count = 0;
    copy->block->starts = copy->starts;
    copy->block->columns = copy->columns;
    copy->block->values = copy->values;
    return ASSAY_OK;
}

static void copy_row(Copy *copy, const SparseBlock *from, size_t row) {
    int64_t end = copy->starts[copy->block->row_count];
    for (int64_t at = from->starts[row]; at < from->starts[row + 1]; at++, end++) {
        copy->columns[end] = from->columns[at];
        copy->values[end] = from->values[at];
    }
    copy->starts[++copy->block->row_count] = end;
}

Status sparse_select(Arena *arena, const int32_t *rows, size_t count, const SparseBlock **block) {
    const SparseBlock *from = *block;
    size_t entries = 0;
    for (size_t at = 0; at < count; at++) {
        entries += (size_t)(from->starts[rows[at] + 1] - from->starts[rows[at]]);
    }
    Copy copy;
    TRY(copy_start(arena, from, count, entries, &copy));
    for (size_t at = 0; at < count; at++) {
        copy_row(&copy, from, (size_t)rows[at]);
    }
    *block = copy.block;
    return ASSAY_OK;
}

Status sparse_append(Arena *arena, const SparseBlock *more, const SparseBlock **block) {
    const SparseBlock *first = *block;
    Copy copy;
    TRY(copy_start(arena, first, first->row_count + more->row_count,
                   sparse_entry_count(first) + sparse_entry_count(more), &copy));
    copy.block->most_cells += more->most_cells;
    for (size_t row = 0; row < first->row_count; row++) {
        copy_row(&copy, first, row);
    }
    for (size_t row = 0; row < more->row_count; row++) {
        copy_row(&copy, more, row);
    }
    *block = copy.block;
    return ASSAY_OK;
}
