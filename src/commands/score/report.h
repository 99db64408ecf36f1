/* How good each model is: metrics with intervals, the confusion matrix and calibration. */
#ifndef ASSAY_COMMANDS_SCORE_REPORT_H
#define ASSAY_COMMANDS_SCORE_REPORT_H

#include "infer/interval.h"
#include "report/report.h"
#include "roles/results.h"

typedef struct ScoreOptions {
    MetricList metrics; /* if empty: all that apply, the confusion matrix and calibration */
    IntervalOptions intervals;
} ScoreOptions;

/* Adds `results` to the report's root, and the answer and evidence to the report. */
MUST_USE Status score_results(Context *context, const Results *results, const ScoreOptions *options,
                              Report *report);

#endif
