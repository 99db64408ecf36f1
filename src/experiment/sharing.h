/* Work that a run's trials have in common: across the folds of a repeat, and across settings. */
#ifndef ASSAY_EXPERIMENT_SHARING_H
#define ASSAY_EXPERIMENT_SHARING_H

#include "experiment/experiment.h"

/* Gives the run's records, which are open, their siblings and their partitions. */
MUST_USE Status share_work(Context *context, const Experiment *experiment, DatasetRun *run);

#endif
