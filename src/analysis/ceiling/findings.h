/* A ceiling check's findings, between working them out and telling them. */
#ifndef ASSAY_ANALYSIS_CEILING_FINDINGS_H
#define ASSAY_ANALYSIS_CEILING_FINDINGS_H

#include "analysis/ceiling.h"
#include "infer/ceiling.h"

typedef struct CeilingFindings {
    Scores scores; /* on the tasks that every model has */
    Ceiling ceiling;
    Estimate *means; /* by model */
    const double *mean_ranks;
    const char *task; /* what one is called */
    Style score_style;
    Style difference_style;
    bool stands_alone; /* rather than inside a report that already shows the scores */
} CeilingFindings;

static inline const char *leader_name(const CeilingFindings *findings, size_t place) {
    return findings->scores.models[findings->ceiling.order[place]];
}

/* The verdict, its reason and how sure it is. */
MUST_USE Status ceiling_answer(Context *context, const CeilingFindings *findings, Report *report);

/* What to do next. */
void ceiling_advise(const CeilingFindings *findings, Report *report);

void ceiling_put_keys(const CeilingFindings *findings, Value *into);
MUST_USE Status ceiling_evidence(Context *context, const CeilingFindings *findings, Report *report,
                                 Value *into);

#endif
