/* What a finished experiment found, as the nouns that the analyses take. */
#ifndef ASSAY_STUDY_FINDINGS_H
#define ASSAY_STUDY_FINDINGS_H

#include "infer/bootstrap_632.h"
#include "infer/interval.h"
#include "study/experiment.h"

/* One learner on one data set. The arrays are by metric. */
typedef struct Finding {
    Estimate *estimates;
    BootstrapEstimates *bootstrap; /* NULL under any other plan */
} Finding;

MUST_USE Status experiment_finding(Context *context, const Experiment *experiment,
                                   const Subject *subject, size_t learner,
                                   const IntervalOptions *options, Finding *finding);

bool is_optimistic(const Subject *subject, size_t learner);

/* Every learner's predictions on the one test set of a plan that pools. */
MUST_USE Status experiment_predictions(Context *context, const Experiment *experiment,
                                       const Subject *subject, Predictions *predictions);

/* The first metric: by fold for one data set, whose plan must not pool, or else by data set.
 * `findings` is [subject][learner]. */
MUST_USE Status experiment_scores(Context *context, const Experiment *experiment,
                                  const Finding *findings, Scores *scores);

/* As CSV: a line for each data set, learner and split. */
MUST_USE Status experiment_save_scores(Context *context, const Experiment *experiment,
                                       OutputFile *file);

#endif
