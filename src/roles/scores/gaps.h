/* RunReport a run that is missing from one that was never meant to be made. */
#ifndef ASSAY_ROLES_SCORES_GAPS_H
#define ASSAY_ROLES_SCORES_GAPS_H

#include "data/results.h"
#include "roles/scores/frame.h"

/* Sets `scores->gaps`. The keys give each row's task and repeat. `is_listed`, laid out as the
 * values are, marks each run that has a score or a blank cell. */
MUST_USE Status settle_gaps(Context *context, const Frame *frame, const Key *task,
                            const Key *repeat, const bool *is_listed, Scores *scores);

/* The sum of a model's gaps. */
Missing scores_missing(const Scores *scores, size_t model);

/* Takes out of each set of scores the models that have none there, since no task would be left that
 * all share. Their blanks go to `results->missing`. */
MUST_USE Status drop_unscored_models(Context *context, Results *results);

#endif
