/* The columns that accompany scores: each run's price, and each item's subgroup. */
#ifndef ASSAY_ROLES_SCORES_COMPANIONS_H
#define ASSAY_ROLES_SCORES_COMPANIONS_H

#include "formats/logs/logs.h"
#include "roles/scores/frame.h"

/* Adds those that --price and --by name to the scores, which were built from the frame. `tasks`
 * gives each row's place among their tasks, and `logs` may be NULL. */
MUST_USE Status add_companions(Context *context, const Frame *frame, const Key *tasks,
                               const LogTable *logs, const ScoresOptions *options, Scores *scores);

#endif
