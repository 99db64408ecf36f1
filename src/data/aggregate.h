/* From a score for each task and repeat to one for each task, and to one for each model. */
#ifndef ASSAY_DATA_AGGREGATE_H
#define ASSAY_DATA_AGGREGATE_H

#include "data/scores.h"

/* The scores with one repeat: what their `reducer` makes of each model's runs of a task, or NaN
 * where it has none. The result may overwrite the argument. O(scores). */
MUST_USE Status scores_aggregate(Context *context, const Scores *scores, Scores *aggregated);

/* A model's mean over the tasks that it has, sum(w x) / sum(w) for the design's weights. Without
 * weights the tasks count alike, and so a suite's benchmarks count by size. NaN if it has no score.
 * The scores must have been aggregated. O(tasks). */
double scores_mean(const Scores *aggregated, size_t model);

/* Makes a model's mean the scores' `chance`. */
MUST_USE Status scores_set_baseline(Context *context, Scores *scores, size_t model);

#endif
