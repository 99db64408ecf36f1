/* Scoring leave-one-out's predictions, whose rows are not independent: each helped to predict the
 * rest. */
#ifndef ASSAY_COMMANDS_SCORE_LEFT_OUT_H
#define ASSAY_COMMANDS_SCORE_LEFT_OUT_H

#include "commands/score/scorecard.h"

typedef struct LeftOut {
    bool applies;              /* each row or cluster was predicted by a model of its own */
    const Predictions *refits; /* the same models', by fold; NULL if there are none */
} LeftOut;

MUST_USE Status find_left_out(Arena *arena, const Predictions *predictions, LeftOut *found);

/* For an analysis that can only take such rows as they are. */
MUST_USE Status note_left_out_rows(Context *context, const Predictions *predictions);

/* Whether --interval names one that takes the rows as one test set. */
bool interval_is_on_rows(const IntervalOptions *options);

/* As scorecard_on_rows, with the intervals that `refits` give. A metric that ranks rows is taken
 * from them alone. Where they are NULL, it has no value, and the rest have no interval. */
MUST_USE Status scorecard_left_out(Context *context, const ModelPredictions *predictions,
                                   const SplitValues *refits, Resampling resampling,
                                   const IntervalOptions *options, Scorecard *card);

/* A class's rates have no refits. `classes` may be NULL. */
void withhold_class_bounds(ClassEstimates *classes, size_t class_count);

#endif
