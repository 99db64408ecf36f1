/* Numbering a Frame's splits, and working out the resampling behind them. */
#ifndef ASSAY_ROLES_SCORES_SPLITS_H
#define ASSAY_ROLES_SCORES_SPLITS_H

#include "roles/scores/frame.h"

/* Gives each row its split's number within its data set, counted repeat by repeat, and sets the
 * resampling of `scores`. The names are those of the last data set's splits. */
MUST_USE Status place_splits(Context *context, const Frame *frame, const ScoresOptions *options,
                             Key *numbered, Scores *scores);

/* For splits that come with no folds or sizes; says what was assumed. */
Resampling assume_resampling(Context *context, const Table *table, size_t split_count,
                             const ScoresOptions *options);

#endif
