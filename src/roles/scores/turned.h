/* A leaderboard on its side, with a row for each measure and a column for each model. */
#ifndef ASSAY_ROLES_SCORES_TURNED_H
#define ASSAY_ROLES_SCORES_TURNED_H

#include "data/table.h"
#include "roles/scores/options.h"

/* The table may be only a header with its first cells. */
bool has_measures_as_rows(const Table *table, const ScoresOptions *options);

/* Gives such a table a row for each model. */
MUST_USE Status turn_table(Context *context, Table *table);

#endif
