/* The rows of a table of scores by their keys, and the columns that might part them further. */
#ifndef ASSAY_ROLES_SCORES_ROW_GROUPS_H
#define ASSAY_ROLES_SCORES_ROW_GROUPS_H

#include "roles/join.h"
#include "roles/scores/layouts.h"

/* The rows in groups, each of which has the same keys. */
typedef struct Grouping {
    Column codes;
    size_t count;
} Grouping;

MUST_USE Status group_rows(const ScoreLayout *layout, JoinSide side, Grouping *groups);

bool is_setting(const ScoreLayout *layout, const Column *column);

/* Whether its header suggests that it could tell such rows apart. */
bool may_part_rows(const ScoreLayout *layout, const Column *column);

bool is_spare(const ScoreLayout *layout, const Column *column);

/* The most held-out part that it marks, or else its first label. */
const char *likeliest_label(const ColumnFacts *facts);

/* A few words that recur, and name neither measures nor parts of the data. */
bool may_name_groups(const ScoreLayout *layout, const Column *column);

bool names_every_row(const Column *models, size_t row_count);

#endif
