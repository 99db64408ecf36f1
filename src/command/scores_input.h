/* Reading a table of scores for a command, which unlike the reader knows the metrics. */
#ifndef ASSAY_COMMAND_SCORES_INPUT_H
#define ASSAY_COMMAND_SCORES_INPUT_H

#include "read/scores_roles.h"

/* For ScoresOptions.find_scale. */
bool find_metric_scale(const char *name, Scale *scale);

/* As read_scores; a column named after a metric gets that metric's direction and range. */
MUST_USE Status read_metric_scores(Context *context, Input input, const ReadOptions *reading,
                                   const ScoresOptions *options, Scores *scores);

#endif
