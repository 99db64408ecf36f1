/* Lists of a data set's rows. */
#ifndef ASSAY_PLAN_ROWS_H
#define ASSAY_PLAN_ROWS_H

#include "base/arena.h"

typedef struct Rows {
    const int32_t *rows; /* ascending; a bootstrap sample repeats some */
    size_t count;
} Rows;

size_t rows_distinct_count(Rows rows);

/* The rows from 0 to count - 1. */
MUST_USE Status first_rows(Arena *arena, size_t count, Rows *rows);

#endif
