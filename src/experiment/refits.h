/* Running an experiment again on other splits, to measure how its results vary. */
#ifndef ASSAY_EXPERIMENT_REFITS_H
#define ASSAY_EXPERIMENT_REFITS_H

#include "experiment/experiment.h"

/* Gives the run its `refit_splits`, or refuses a plan that they cannot go with. Those in folds are
 * made only for a run that leaves one out. */
MUST_USE Status refits_plan(Context *context, const Spec *plan, RefitKind kind, DatasetRun *run);

/* After experiment_run: trains on those splits, and gives each record its `refit`. */
MUST_USE Status refits_run(Context *context, const Experiment *experiment);

#endif
