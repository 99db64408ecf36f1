/* All that `assay model` finds out about one learner. */
#ifndef ASSAY_STUDY_MODEL_INSPECTION_H
#define ASSAY_STUDY_MODEL_INSPECTION_H

#include "report/report.h"
#include "study/model/criteria.h"

typedef struct Inspection {
    Portrait portrait;
    Criteria criteria;
    Estimate tested; /* in the criteria's unit */
    Value *rules;
} Inspection;

/* keys.c: fills in `result`, and sets the inspection's `rules`. */
MUST_USE Status put_inspection(Context *context, double prior_rows, Inspection *inspection,
                               Value *result);

#endif
