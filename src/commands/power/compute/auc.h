/* The spread of an AUC, or of a difference in it: assumed, or from a pilot's predictions. */
#ifndef ASSAY_COMMANDS_POWER_COMPUTE_AUC_H
#define ASSAY_COMMANDS_POWER_COMPUTE_AUC_H

#include "commands/power/compute.h"
#include "data/results.h"

/* Sets the test's deviation from the analysis's `auc`, `difference` and `score_correlation`. */
MUST_USE Status assume_binormal_scores(Context *context, PowerAnalysis *analysis);

/* The smallest detectable gain, whose own size changes the spread. NaN without `items`, and
 * infinite if not even a perfect model's would be. */
double binormal_detectable(const PowerAnalysis *analysis);

/* Whether the pilot is of two classes' AUC, with each model on one test set. Several sets need
 * `unpaired`. */
bool is_auc_pilot(const Results *results, const Metric *metric, bool unpaired);

/* Each row's pseudo-value, spread as it would be at `*prevalence`. If that is NaN, it becomes the
 * pilot's own. */
MUST_USE Status auc_pilot_scores(Context *context, const Results *results, const Metric *metric,
                                 double *prevalence, Scores *scores);

#endif
