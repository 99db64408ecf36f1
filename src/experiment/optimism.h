/* The trials of the optimism-corrected bootstrap, whose models predict all the rows. */
#ifndef ASSAY_EXPERIMENT_OPTIMISM_H
#define ASSAY_EXPERIMENT_OPTIMISM_H

#include "experiment/experiment.h"

/* Gives the trial of a split's test rows, as learner_cache_trial does, and fills in the record's
 * `on_sample` and `on_all_rows` for it. `learner` is the record's. */
MUST_USE Status optimism_trial(Context *context, const Record *record,
                               const PreparedLearner *learner, size_t slot, const Split *split,
                               Trial *trial);

#endif
