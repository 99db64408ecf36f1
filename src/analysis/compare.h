/* Which differences between models are real, and how large. */
#ifndef ASSAY_ANALYSIS_COMPARE_H
#define ASSAY_ANALYSIS_COMPARE_H

#include "data/scores.h"
#include "metric/metric.h"
#include "report/report.h"

typedef enum Adjustment { ADJUST_HOLM, ADJUST_BENJAMINI_HOCHBERG, ADJUST_NONE } Adjustment;

typedef struct CompareOptions {
    const char *test; /* NULL for the design's default */
    Adjustment adjust;
} CompareOptions;

extern const OptionGroup compare_options;

/* Refuses an unknown test, so that a run can do so before it trains. */
MUST_USE Status compare_check_options(Context *context, const CompareOptions *options);

/* These add their keys to `into`, and their answer and evidence to the report. They need two
 * models or more. */
MUST_USE Status compare_scores(Context *context, const Scores *scores,
                               const CompareOptions *options, Report *report, Value *into);
MUST_USE Status compare_predictions(Context *context, const Predictions *predictions,
                                    const Metric *metric, const CompareOptions *options,
                                    Report *report, Value *into);

#endif
