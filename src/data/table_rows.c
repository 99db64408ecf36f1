/* Selecting the same rows of every column, with their weights and lines. */
#include "data/table_rows.h"

#include "data/levels.h"
#include "data/sparse.h"

static Status keep_lines(Arena *arena, const int32_t *rows, size_t count, Table *table) {
    LineRun *runs = NULL;
    size_t run_count = 0;
    size_t capacity = 0;
    const LineRun *old = table->line_runs;
    for (size_t at = 0; at < count && table->line_run_count > 0; at++) {
        const size_t row = (size_t)rows[at];
        while (old + 1 < table->line_runs + table->line_run_count && old[1].row <= row) {
            old++;
        }
        if (at == 0 || rows[at] != rows[at - 1] + 1 || old->row == row) {
            RESERVE(arena, runs, capacity, run_count + 1);
            runs[run_count++] = (LineRun){.row = at, .line = old->line + row - old->row};
        }
    }
    table->line_runs = runs;
    table->line_run_count = run_count;
    return ASSAY_OK;
}

Status table_keep_rows(Arena *arena, const int32_t *rows, size_t count, Table *table) {
    for (Column *column = table->columns; column < table->columns + table->column_count; column++) {
        TRY(column_select(arena, column, rows, count, column));
    }
    if (table->weights != NULL) {
        Column weights = {.type = COLUMN_NUMERIC, .numbers = table->weights};
        TRY(column_select(arena, &weights, rows, count, &weights));
        table->weights = weights.numbers;
    }
    TRY(table->sparse == NULL ? ASSAY_OK : sparse_select(arena, rows, count, &table->sparse));
    table->row_count = count;
    return keep_lines(arena, rows, count, table);
}

Status list_kept_rows(Arena *arena, const bool *is_kept, size_t row_count, int32_t **rows,
                      size_t *count) {
    NEW_UNSET(arena, *rows, row_count);
    *count = 0;
    for (size_t row = 0; row < row_count; row++) {
        (*rows)[*count] = (int32_t)row;
        *count += is_kept[row];
    }
    return ASSAY_OK;
}

Status table_filter(Arena *arena, const bool *is_kept, Table *table) {
    int32_t *rows = NULL;
    size_t count = 0;
    TRY(list_kept_rows(arena, is_kept, table->row_count, &rows, &count));
    TRY(table_keep_rows(arena, rows, count, table));
    for (Column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (column->type == COLUMN_NOMINAL && !column->declared) {
            TRY(levels_drop_unused(arena, column, count));
        }
    }
    return ASSAY_OK;
}
