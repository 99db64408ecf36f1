/* From the columns that --by names to one column of subgroups, whatever the rows are of. */
#ifndef ASSAY_ROLES_SUBGROUPS_H
#define ASSAY_ROLES_SUBGROUPS_H

#include "base/text.h"
#include "data/table.h"

/* An item of --by is COLUMN, COLUMN:each, or COLUMN:EDGE:EDGE... This is its COLUMN. */
const char *by_column_name(Arena *arena, const char *item);

/* `columns` has one for each item of `by`. A subgroup is a combination of their bins that some row
 * has; rows without a value are a bin too. The levels are in the bins' order. */
MUST_USE Status make_subgroups(Context *context, TextList by, const Column *columns,
                               size_t row_count, const Column **subgroups);

#endif
