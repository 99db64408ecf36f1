/* Parting the items of several tasks into Scores for each, and pooling them into one overall. */
#ifndef ASSAY_ROLES_SCORES_POOL_H
#define ASSAY_ROLES_SCORES_POOL_H

#include "formats/logs/logs.h"
#include "roles/results.h"
#include "roles/scores/frame.h"

/* In both, `all` was built from the frame, and `logs` may be NULL. */

bool holds_tasks_of_items(const Frame *frame, const Scores *all, const LogTable *logs,
                          const ScoresOptions *options);

/* `items` gives each row's place among the tasks of `all`. A task's Scores have only the models
 * that ran it. */
MUST_USE Status part_tasks(Context *context, const Frame *frame, const Key *items,
                           const Scores *all, const LogTable *logs, const ScoresOptions *options,
                           Results *results);

#endif
