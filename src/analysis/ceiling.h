/* Whether a benchmark can still tell its leaders apart. */
#ifndef ASSAY_ANALYSIS_CEILING_H
#define ASSAY_ANALYSIS_CEILING_H

#include "base/parameter.h"
#include "data/scores.h"
#include "report/report.h"

typedef struct CeilingOptions {
    double margin; /* NaN to derive it from the scores */
} CeilingOptions;

extern const OptionGroup ceiling_options;

/* Adds its keys to `into`, and its answer and evidence to the report. It needs two models and two
 * tasks or more. */
MUST_USE Status ceiling_of_scores(Context *context, const Scores *scores,
                                  const CeilingOptions *options, Report *report, Value *into);

#endif
