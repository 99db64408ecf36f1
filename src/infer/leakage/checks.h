/* The two checks for leaks, and what they share. */
#ifndef ASSAY_INFER_LEAKAGE_CHECKS_H
#define ASSAY_INFER_LEAKAGE_CHECKS_H

#include "base/sort.h"
#include "data/sparse.h"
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

/* The features that a check of these rows looks at. Of a sparse block they are those that are not 0
 * in `min_count` of the rows, and no more than the commonest thousand. */
typedef struct Sampled {
    const Dataset *dataset;
    size_t feature_count;
    const int32_t *indices; /* of a sparse block's columns */
    double *cells;          /* scratch, by row of the data set */
} Sampled;

MUST_USE Status sample_features(Arena *arena, const Dataset *dataset, const int32_t *rows,
                                size_t count, size_t min_count, Sampled *sampled);

/* One of them. It holds the given rows until the next call, and a sparse one has no name. */
Column sampled_feature(const Sampled *sampled, size_t feature, const int32_t *rows, size_t count);

/* If it finds any, `*originals` gives for each row the first with the same features. */
MUST_USE Status find_duplicates(Context *context, const Dataset *dataset, const Splits *splits,
                                DuplicateRows *duplicates, const int32_t **originals);

/* Rows with one code in `units`, which may be NULL, are kept on one side of the check's split. */
MUST_USE Status find_target_leaks(Context *context, const Dataset *dataset, const int32_t *units,
                                  Leakage *leakage);

#endif
