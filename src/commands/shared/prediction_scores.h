/* Turning predictions into one metric's Scores, for the analyses that set models side by side. */
#ifndef ASSAY_COMMANDS_SHARED_PREDICTION_SCORES_H
#define ASSAY_COMMANDS_SHARED_PREDICTION_SCORES_H

#include "metric/metric.h"

/* The tasks are the data sets if there are several, with any folds as their repeats; else the
 * folds; else the rows. For rows, `values` is NULL if the metric is no mean of them, and a row
 * without weight has no score. Leave-one-out's tasks are the folds of its refits, and it is refused
 * without them. */
MUST_USE Status scores_of_predictions(Context *context, const Predictions *sets, size_t set_count,
                                      const Metric *metric, Scores *scores);

/* Replaces the sets by copies in which leave-one-out's rows are one test set. */
MUST_USE Status forget_left_out(Arena *arena, size_t set_count, const Predictions **sets);

/* Two ways to give rows a score whose mean is their AUC. */
typedef enum AucRows {
    AS_PSEUDO_VALUES, /* of all rows: unbounded, but their mean has the AUC's variance */
    AS_PLACEMENTS /* of the rarer class's, or of many classes all, weighted to count those alike */
} AucRows;

/* The same for an analysis, named by `purpose`, that needs an unweighted score for each task. With
 * no metric it takes the default, and on rows mse in place of rmse. */
MUST_USE Status plain_scores_of_predictions(Context *context, const Predictions *sets,
                                            size_t set_count, MetricList asked, const char *purpose,
                                            AucRows form, Scores *scores);

#endif
