/* Marks: words such as pass and fail, which stand for a score of 1 or 0. */
#ifndef ASSAY_ROLES_MARKS_H
#define ASSAY_ROLES_MARKS_H

#include "roles/facts.h"

/* Whether some cells are known, and all are such words. */
bool facts_are_marks(const ColumnFacts *facts);

/* Replaces a column of marks or numerals with their numbers, and refuses any other word. */
MUST_USE Status read_marks(Context *context, const Table *table, const Column **column);

#endif
