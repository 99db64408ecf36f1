/* Which differences between models are real, and how large. */
#ifndef ASSAY_ANALYSIS_COMPARE_H
#define ASSAY_ANALYSIS_COMPARE_H

#include "data/scores.h"
#include "infer/adjust.h"
#include "metric/metric.h"
#include "report/report.h"

typedef struct CompareOptions {
    const char *test; /* NULL for the design's default */
    Adjustment adjust;
} CompareOptions;

extern const OptionGroup compare_options;

/* Refuses an unknown test, so that a run can do so before it trains. */
MUST_USE Status compare_check_options(Context *context, const CompareOptions *options);

/* These add their keys to `into`, and their answer and evidence to the report. They need two
 * models or more. Unless `into` is the report's root, they take it that the models' own scores are
 * shown elsewhere, and keep the evidence short. */
MUST_USE Status compare_scores(Context *context, const Scores *scores,
                               const CompareOptions *options, Report *report, Value *into);
MUST_USE Status compare_predictions(Context *context, const Predictions *predictions,
                                    const Metric *metric, const CompareOptions *options,
                                    Report *report, Value *into);

#endif
