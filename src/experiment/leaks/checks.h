/* The three checks for leaks, and what they share. */
#ifndef ASSAY_EXPERIMENT_LEAKS_CHECKS_H
#define ASSAY_EXPERIMENT_LEAKS_CHECKS_H

#include "base/sort.h"
#include "plan/plan.h"

#define MISSING_KEY UINT64_MAX

/* Equal for equal values, and ordered as numbers are. */
static inline uint64_t cell_key(const Column *column, size_t row) {
    if (column_is_missing(column, row)) {
        return MISSING_KEY;
    }
    return column->type == COLUMN_NUMERIC ? sort_key(column->numbers[row])
                                          : (uint64_t)column->codes[row];
}

/* A random sample of the rows that have weight, in random order: at most `most` of each class if
 * `by_class`, and otherwise at most `most` in all. */
MUST_USE Status draw_some_rows(Context *context, const Dataset *dataset, size_t most, bool by_class,
                               int32_t **rows, size_t *count);

/* "'a', 'b' and 3 more" to be read, and "a,b" for a flag. */
typedef struct NamedColumns {
    const char *prose;
    const char *flag;
} NamedColumns;

MUST_USE Status name_columns(Arena *arena, const TextList *names, NamedColumns *named);

/* Sets `is_row_id`, by feature, for those that tell every row apart. */
MUST_USE Status warn_of_identifiers(Context *context, const Dataset *dataset, bool *is_row_id);

/* If it warns, `*originals` gives for each row the first with the same features; else NULL. */
MUST_USE Status warn_of_duplicates(Context *context, const Dataset *dataset, const Splits *splits,
                                   const bool *is_row_id, const int32_t **originals);

/* Rows with one code in `units`, which may be NULL, are kept on one side of the check's split. */
MUST_USE Status warn_of_giveaways(Context *context, const Dataset *dataset, const int32_t *units);

#endif
