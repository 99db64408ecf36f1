/* The columns of a score table that name models, tasks and repeats. */
#ifndef ASSAY_ROLES_SCORES_KEYS_H
#define ASSAY_ROLES_SCORES_KEYS_H

#include "data/table.h"

/* Codes count from 0 in order of first appearance. */
typedef struct Key {
    int32_t *codes; /* by row; NULL if there is no such column, when every code is 0 */
    const char **names;
    size_t count;
} Key;

static inline int32_t key_code(const Key *key, size_t row) {
    return key->codes == NULL ? 0 : key->codes[row];
}

/* Refuses an empty cell. `column` may be NULL. */
MUST_USE Status key_from_column(Context *context, const Table *table, const Column *column,
                                const bool *left_out, Key *key);

/* The distinct pairs of two keys, named "FIRST, SECOND". */
MUST_USE Status key_from_pair(Context *context, size_t row_count, const Key *first,
                              const Key *second, const bool *left_out, Key *pairs);

#endif
