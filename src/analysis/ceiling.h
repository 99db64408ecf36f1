/* Whether a benchmark can still tell its leaders apart. */
#ifndef ASSAY_ANALYSIS_CEILING_H
#define ASSAY_ANALYSIS_CEILING_H

#include "base/parameter.h"
#include "data/scores.h"
#include "report/report.h"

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

/* As ceiling_of_scores on `overall`, at the root, with the keys of each of `parts` under `by_task`.
 */
MUST_USE Status ceiling_of_parts(Context *context, const Scores *overall, const Scores *parts,
                                 size_t part_count, const CeilingOptions *options, Report *report);

#endif
