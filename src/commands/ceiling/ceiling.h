/* Whether a benchmark can still tell its leaders apart. */
#ifndef ASSAY_COMMANDS_CEILING_CEILING_H
#define ASSAY_COMMANDS_CEILING_CEILING_H

#include "base/parameter.h"
#include "metric/metric.h"
#include "report/report.h"
#include "roles/results.h"

typedef struct CeilingOptions {
    double margin;        /* NaN to derive it from the scores */
    const char *baseline; /* the model whose mean is the bottom of the range; may be NULL */
    int64_t top;          /* how many of the best models to judge; 0 or less for all */
} CeilingOptions;

/* --margin alone: `baseline` and `top` are the ceiling command's own flags. */
extern const OptionGroup ceiling_options;

/* Adds its keys to `into`, and its answer and evidence to the report. It needs two models and two
 * tasks or more. */
MUST_USE Status ceiling_of_scores(Context *context, const Scores *scores,
                                  const CeilingOptions *options, Report *report, Value *into);

/* The same at the report's root, for scores or predictions. Predictions are judged by the first of
 * `metrics`, or their default, within the `limits` that flags give. */
MUST_USE Status ceiling_of_results(Context *context, const Results *results, MetricList metrics,
                                   const ScoresOptions *limits, const CeilingOptions *options,
                                   Report *report);

#endif
