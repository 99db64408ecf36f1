/* Scorecards from predictions, and from tables of scores. */
#ifndef ASSAY_COMMANDS_SCORE_COMPUTE_H
#define ASSAY_COMMANDS_SCORE_COMPUTE_H

#include "commands/score/report.h"
#include "commands/score/scorecard.h"

/* Fills a card for each model, with its subgroups. */
MUST_USE Status score_predictions(Context *context, const Predictions *predictions,
                                  const ScoreOptions *options, Scorecard *cards);

/* All rows as one test set, in which an item counts once however often it was tested. */
MUST_USE Status predictions_pool(Context *context, const Predictions *predictions,
                                 Predictions *pooled);

/* Folds are measured apart unless each holds one row or one cluster, as under leave-one-out. */
MUST_USE Status has_real_folds(Arena *arena, const Predictions *predictions, bool *answer);

/* By model, the values of its card's metrics on each fold. */
MUST_USE Status score_each_fold(Context *context, const Predictions *predictions,
                                const Scorecard *cards, SplitValues **values);

/* `means` has one repeat. */
MUST_USE Status score_means(Context *context, const Scores *means, size_t model,
                            const IntervalOptions *intervals, Scorecard *card);

#endif
