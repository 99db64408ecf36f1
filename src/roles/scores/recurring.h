/* Rows of a table of scores that the named keys do not tell apart, or not as tasks. */
#ifndef ASSAY_ROLES_SCORES_RECURRING_H
#define ASSAY_ROLES_SCORES_RECURRING_H

#include "roles/scores/layouts.h"

/* In a long table where no header names the models, takes the one column of words that tells a
 * task's rows apart. It asks if there is no such one, or one model would do. */
MUST_USE Status find_unnamed_models(ScoreLayout *layout, const ScoresOptions *options);

/* Finds what else tells them apart. A model's settings join its name, names that the models share
 * are tasks, copies are left out, and any other column is asked about. If none does, the duplicate
 * is refused later. `table` is the layout's. */
MUST_USE Status settle_recurring_rows(ScoreLayout *layout, const ScoresOptions *options,
                                      Table *table);

#endif
