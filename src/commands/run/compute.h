/* What a finished experiment found, as the nouns that the analyses take. */
#ifndef ASSAY_COMMANDS_RUN_COMPUTE_H
#define ASSAY_COMMANDS_RUN_COMPUTE_H

#include "commands/score/scorecard.h"
#include "experiment/experiment.h"
#include "infer/interval.h"
#include "infer/interval/bootstrap_632.h"

/* Both arrays are [run][learner]. */
typedef struct Findings {
    Scorecards cards;
    BootstrapEstimates **bootstrap; /* then by metric; each is NULL under any other plan */
} Findings;

MUST_USE Status experiment_findings(Context *context, const Experiment *experiment,
                                    const IntervalOptions *options, Findings *findings);

/* A record's estimate of the first metric, without an interval. */
MUST_USE Status record_value(Context *context, const DatasetRun *run, const Record *record,
                             double *value);

/* Every learner's predictions on the one test set of a plan that pools. */
MUST_USE Status experiment_predictions(Context *context, const Experiment *experiment,
                                       const DatasetRun *run, Predictions *predictions);

/* The first metric: by fold for one data set, whose plan must not pool, or else by data set. */
MUST_USE Status experiment_scores(Context *context, const Experiment *experiment,
                                  const Scorecards *cards, Scores *scores);

/* As CSV: a line for each data set, learner and split. */
MUST_USE Status experiment_save_scores(Context *context, const Experiment *experiment,
                                       OutputFile *file);

#endif
