/* What `assay model` reports. */
#ifndef ASSAY_COMMANDS_MODEL_REPORT_H
#define ASSAY_COMMANDS_MODEL_REPORT_H

#include "commands/model/summary.h"
#include "experiment/experiment.h"
#include "report/report.h"

typedef struct ModelQuestion {
    Dataset *dataset;
    const Spec *plan; /* measures the optimism */
    const Spec *learners;
    size_t learner_count;
    const Tuning *tuning;
    double prior_rows; /* the m of the m-estimate */
    size_t most_lines; /* of one model that people are shown */
} ModelQuestion;

/* Fits each learner to all rows but those of a test file. */
MUST_USE Status report_models(Context *context, const ModelQuestion *question, Report *report);

/* figures.c: each leaf or rule, from the model's `rules`, against its coverage. */
MUST_USE Status draw_rules(Arena *arena, const ModelSummary *summary, const Value *rules,
                           Report *report);

#endif
