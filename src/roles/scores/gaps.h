/* RunReport a run that is missing from one that was never meant to be made. */
#ifndef ASSAY_ROLES_SCORES_GAPS_H
#define ASSAY_ROLES_SCORES_GAPS_H

#include "roles/scores/frame.h"

/* Sets `scores->gaps`. The keys give each row's task and repeat. `is_listed`, laid out as the
 * values are, marks each run that has a score, or a row of its own without one. */
MUST_USE Status settle_gaps(Context *context, const Frame *frame, const Key *task,
                            const Key *repeat, const bool *is_listed, Scores *scores);

#endif
