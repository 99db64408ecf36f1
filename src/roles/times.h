/* The column that puts the rows of results in time order: the one that --time names, or else one of
 * dates. */
#ifndef ASSAY_ROLES_TIMES_H
#define ASSAY_ROLES_TIMES_H

#include "roles/resolver.h"

/* Of the columns that hold dates and are free or among `keys`, the one with most; or NULL. `keys`
 * may hold NULL. On a header, it judges by the first cells. */
const Column *find_dates(const Resolver *resolver, const Column *const *keys, size_t key_count);

/* A number for each row that orders it. If the user named the column, a cell that is no time is an
 * error, and an empty one is NaN. If not, the few undated rows share the last time; and `*times` is
 * NULL where there are many, or too few dates to make a series. */
MUST_USE Status read_times(Context *context, const Table *table, const Column *column,
                           bool is_named, const double **times);

#endif
