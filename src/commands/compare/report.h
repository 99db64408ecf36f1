/* Which differences between models are real, and how large. */
#ifndef ASSAY_COMMANDS_COMPARE_REPORT_H
#define ASSAY_COMMANDS_COMPARE_REPORT_H

#include "commands/compare/compute.h"
#include "report/report.h"

extern const OptionGroup compare_options;

/* These add their keys to `into`, and their answer and evidence to the report. They need two
 * models or more. Unless `into` is the report's root, they take it that the models' own scores are
 * shown elsewhere, and keep the evidence short. `means`, by model and on all the tasks, may be
 * NULL. */
MUST_USE Status compare_scores(Context *context, const Scores *scores, const Estimate *means,
                               const CompareOptions *options, Report *report, Value *into);
MUST_USE Status compare_predictions(Context *context, const Predictions *predictions,
                                    const Metric *metric, const CompareOptions *options,
                                    Report *report, Value *into);

/* `metric` is for predictions, and NULL for their default. */
MUST_USE Status compare_results(Context *context, const Results *results, const Metric *metric,
                                const CompareOptions *options, Report *report, Value *into);

MUST_USE Status compare_sequence(Context *context, const struct Sequence *sequence,
                                 const CompareOptions *options, Report *report);

#endif
