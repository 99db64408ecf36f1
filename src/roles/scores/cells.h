/* Putting each of a Frame's scores in its cell of Scores. */
#ifndef ASSAY_ROLES_SCORES_CELLS_H
#define ASSAY_ROLES_SCORES_CELLS_H

#include "roles/scores/frame.h"

/* The frame's tasks are settled, and its series are models or it has just one. With both a data set
 * and an item key a task is the pair, named "DATASET, ITEM". `tasks` gives each row's task. */
MUST_USE Status scores_from_frame(Context *context, const Frame *frame,
                                  const ScoresOptions *options, Key *tasks, Scores *scores);

#endif
