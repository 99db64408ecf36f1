/* Rows of a table of scores that the named keys do not tell apart, or not as tasks. */
#ifndef ASSAY_ROLES_SCORES_RECURRING_H
#define ASSAY_ROLES_SCORES_RECURRING_H

#include "roles/scores/layouts.h"

/* Whether its header suggests that it could tell such rows apart. */
bool may_part_rows(const ScoreLayout *layout, const Column *column);

/* The last column that is plainly a parameter of a search, or NULL. */
const Column *find_parameter(const ScoreLayout *layout, bool must_vary);

/* Where a search's grid has no column that tells models apart, each of its points is a model, as
 * "max_depth=3, lambda=1". `table` is the layout's. */
MUST_USE Status name_by_grid(ScoreLayout *layout, const ScoresOptions *options, Table *table);

/* In a long table where no header names the models, takes the one column of words that tells a
 * task's rows apart. It asks if there is no such one, or one model would do. */
MUST_USE Status find_unnamed_models(ScoreLayout *layout, const ScoresOptions *options);

/* Where a column marks training, validation and test rows, and each model has a test row for each
 * of its tasks, keeps those. `table` is the layout's, which must then be found anew. */
MUST_USE Status keep_test_rows(const ScoreLayout *layout, const ScoresOptions *options,
                               Table *table);

/* Finds what else tells them apart. A model's settings join its name, names that the models share
 * are tasks, copies are left out, and any other column is asked about. If none does, the duplicate
 * is refused later. `table` is the layout's. */
MUST_USE Status settle_recurring_rows(ScoreLayout *layout, const ScoresOptions *options,
                                      Table *table);

/* Asks where the tasks or repeats are no such thing: training beside test rows, the epochs of a
 * run, or classes beside their averages. */
MUST_USE Status refuse_unlike_rows(const ScoreLayout *layout, const ScoresOptions *options);

#endif
