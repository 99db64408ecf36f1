/* Reading a table of scores for a command, which unlike the reader knows the metrics. */
#ifndef ASSAY_COMMAND_SCORES_INPUT_H
#define ASSAY_COMMAND_SCORES_INPUT_H

#include "read/results.h"

/* A column named after a metric gets that metric's direction and range. */
MUST_USE Status read_metric_scores(Context *context, Input input, const ReadOptions *reading,
                                   const ScoresOptions *options, Scores *scores);

#endif
