/* Cutting a Table down to some of its rows. */
#ifndef ASSAY_DATA_TABLE_ROWS_H
#define ASSAY_DATA_TABLE_ROWS_H

#include "data/table.h"

/* `rows` never decrease, and may recur. Messages still name the lines of the file. */
MUST_USE Status table_keep_rows(Arena *arena, const int32_t *rows, size_t count, Table *table);

MUST_USE Status list_kept_rows(Arena *arena, const bool *is_kept, size_t row_count, int32_t **rows,
                               size_t *count);

/* Keeps the rows that `is_kept` marks, and the levels that they use. */
MUST_USE Status table_filter(Arena *arena, const bool *is_kept, Table *table);

#endif
