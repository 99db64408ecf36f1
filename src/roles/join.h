/* The keyed join: which rows of several tables are of the same thing. */
#ifndef ASSAY_ROLES_JOIN_H
#define ASSAY_ROLES_JOIN_H

#include "data/table.h"

enum { MAX_KEY_COLUMNS = 5 };

typedef struct JoinSide {
    const Column *keys[MAX_KEY_COLUMNS]; /* of either type; NULL in the same places on every side */
    size_t row_count;
    int32_t *codes; /* the result, by row: equal for equal keys, and counted as they appear */
} JoinSide;

typedef struct Join {
    bool pairs_duplicates; /* set by the caller: the second row of a key matches only the second */
    size_t code_count;
    bool has_duplicates; /* within one side */
} Join;

/* Keys keep their spelling, but for the ".0" that pandas adds in a column with a gap. */
MUST_USE Status join_on_keys(Context *context, JoinSide *sides, size_t count, Join *join);

/* How many different keys one table has. */
MUST_USE Status count_keys(Context *context, JoinSide side, size_t *count);

/* Whether columns that no flag or name marks as keys are one: no side repeats a key, each shares
 * most of its keys with the first, and they are more than a numbering of each file's own rows. */
MUST_USE Status is_shared_key(Context *context, JoinSide *sides, size_t count, bool *is_key);

#endif
