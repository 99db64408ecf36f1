/* Counting and listing rows. */
#include "plan/rows.h"

#include "base/order.h"

size_t rows_distinct_count(Rows rows) {
    size_t count = rows.count > 0;
    for (size_t i = 1; i < rows.count; i++) {
        count += rows.rows[i] != rows.rows[i - 1];
    }
    return count;
}

Status first_rows(Arena *arena, size_t count, Rows *rows) {
    int32_t *numbers = NULL;
    NEW_UNSET(arena, numbers, count);
    order_ascending(numbers, count);
    *rows = (Rows){numbers, count};
    return ASSAY_OK;
}
