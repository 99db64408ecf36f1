/* What the parts of an ROC analysis share. */
#ifndef ASSAY_ANALYSIS_ROC_FINDINGS_H
#define ASSAY_ANALYSIS_ROC_FINDINGS_H

#include "analysis/roc.h"
#include "infer/operating_point.h"

typedef struct RocFindings {
    Choice choice;
    Stability stability;
    Mix mix;
    const char *positive;          /* NULL for points alone */
    const char *prevalence_source; /* "given", "data" or "assumed" */
} RocFindings;

const char *roc_model_name(const RocFindings *findings, int32_t model);

/* The share of resamples that chose a model; NaN if there were none. */
double roc_win_share(const RocFindings *findings, int32_t model);

/* Few digits, but enough to give the same point. */
NumberText roc_threshold_text(const RocPoint *point);

void roc_put_keys(const RocFindings *findings, Report *report, Value *into);
MUST_USE Status roc_answer(Context *context, const RocFindings *findings, Report *report);
MUST_USE Status roc_evidence(Context *context, const RocFindings *findings, Report *report);

#endif
