/* Reading, counting and rearranging the levels of a nominal column. What rearranges them replaces
 * the column's arrays and leaves the old ones untouched, since they may be a caller's. */
#ifndef ASSAY_DATA_LEVELS_H
#define ASSAY_DATA_LEVELS_H

#include "data/table.h"

/* How many of the first `row_count` rows have each level, and how many levels occur. */
typedef struct LevelCounts {
    size_t *rows;
    size_t occurring;
    size_t known; /* rows that are not missing */
} LevelCounts;

/* Fills `rows`, which comes zeroed, from the summary if it is of these codes. */
void count_codes(const ColumnSummary *summary, const int32_t *codes, size_t row_count,
                 size_t level_count, size_t *rows);

MUST_USE Status levels_count(Arena *arena, const Column *column, size_t row_count,
                             LevelCounts *counts);

/* Replaces each code by its entry in `recoding`, on all threads. They are copied only if some entry
 * is not its own index. */
MUST_USE Status codes_translate(Context *context, const int32_t *recoding, size_t level_count,
                                size_t row_count, const int32_t **codes);

MUST_USE Status levels_drop_unused(Arena *arena, Column *column, size_t row_count);

/* Drops the unused levels too. */
MUST_USE Status levels_order_by_appearance(Arena *arena, Column *column, size_t row_count);

/* Numbers first, by value, and then words by their bytes. */
MUST_USE Status levels_sort(Arena *arena, Column *column, size_t row_count);

/* Recodes `column` so that its levels start with those of `known`. A level matches one of the same
 * text; failing that, unless both columns are declared, another spelling (data/label.h). */
MUST_USE Status levels_extend(Arena *arena, const Column *known, Column *column, size_t row_count);

/* A numeric column of the same name, in which each level stands for its entry of `by_level` and a
 * missing cell is NaN. `numeric` may be `column`. */
MUST_USE Status levels_as_numbers(Arena *arena, const Column *column, const double *by_level,
                                  size_t row_count, Column *numeric);

/* A nominal column's cell as text, which is empty if it is missing. */
static inline const char *nominal_text(const Column *column, size_t row) {
    return column_is_missing(column, row) ? "" : column->levels[column->codes[row]];
}

#endif
