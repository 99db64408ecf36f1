/* The two checks for leaks, and what they share. */
#ifndef ASSAY_INFER_LEAKAGE_CHECKS_H
#define ASSAY_INFER_LEAKAGE_CHECKS_H

#include "base/sort.h"
#include "infer/leakage.h"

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

/* If it finds any, `*originals` gives for each row the first with the same features. */
MUST_USE Status find_duplicates(Context *context, const Dataset *dataset, const Splits *splits,
                                DuplicateRows *duplicates, const int32_t **originals);

/* Rows with one code in `units`, which may be NULL, are kept on one side of the check's split. */
MUST_USE Status find_target_leaks(Context *context, const Dataset *dataset, const int32_t *units,
                                  Leakage *leakage);

#endif
