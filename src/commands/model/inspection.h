/* All that `assay model` finds out about one learner. */
#ifndef ASSAY_COMMANDS_MODEL_INSPECTION_H
#define ASSAY_COMMANDS_MODEL_INSPECTION_H

#include "commands/model/criteria.h"
#include "report/report.h"

typedef struct Inspection {
    ModelSummary summary;
    Criteria criteria;
    Estimate tested; /* in the criteria's unit */
    Value *rules;
} Inspection;

/* keys.c: fills in `result`, and sets the inspection's `rules`. */
MUST_USE Status put_inspection(Context *context, double prior_rows, Inspection *inspection,
                               Value *result);

#endif
