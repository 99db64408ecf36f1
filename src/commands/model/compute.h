/* All that `assay model` finds out about its learners. */
#ifndef ASSAY_COMMANDS_MODEL_COMPUTE_H
#define ASSAY_COMMANDS_MODEL_COMPUTE_H

#include "experiment/experiment.h"
#include "infer/model_summary.h"

/* Trains a model and summarises it. It refuses a learner whose models cannot be seen. */
MUST_USE Status model_fit(Context *context, const PreparedLearner *learner, const Split *split,
                          Fitted *fitted, ModelSummary *summary);

typedef struct ModelResult {
    ModelSummary summary;
    RuleMeasures *rules; /* by segment */
    Criteria criteria;
    Estimate tested;   /* in the criteria's unit */
    Estimate optimism; /* that, less the training loss */
} ModelResult;

typedef struct ModelResults {
    Experiment experiment; /* not run: its one data set's splits measure the optimism */
    double prior_rows;     /* the m of the m-estimate */
    ModelResult *items;    /* by learner */
} ModelResults;

/* Sets `items`, by fitting each learner to all rows but those of a test file. */
MUST_USE Status models_compute(Context *context, ModelResults *results);

#endif
