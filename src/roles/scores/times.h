/* The order in time of a score table's tasks. */
#ifndef ASSAY_ROLES_SCORES_TIMES_H
#define ASSAY_ROLES_SCORES_TIMES_H

#include "roles/scores/layouts.h"

/* Once the other keys are known, decides what the layout's `dates` are: each task's time, a part of
 * its name too, or nothing, like the day on which a model was run. */
MUST_USE Status settle_times(ScoreLayout *layout, const ScoresOptions *options);

/* Gives the tasks their periods, if the frame has times and they agree on each task. */
MUST_USE Status assign_periods(Context *context, const Frame *frame, const Key *tasks,
                               const ScoresOptions *options, Scores *scores);

#endif
