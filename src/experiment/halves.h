/* Running an experiment again within random halves of each data set, for the split-half test. */
#ifndef ASSAY_EXPERIMENT_HALVES_H
#define ASSAY_EXPERIMENT_HALVES_H

#include "experiment/experiment.h"

/* Gives each run its `half_splits`, or refuses a plan that cannot be applied to halves. */
MUST_USE Status halves_plan(Context *context, Experiment *experiment);

/* After experiment_run: trains on those splits, and gives each record its `half_values`. */
MUST_USE Status halves_run(Context *context, const Experiment *experiment);

#endif
