/* Rows grouped by outcome and by forecast, finely enough that a regression on the groups' logits is
 * that on the rows to about five digits. */
#ifndef ASSAY_METRIC_RISK_GROUPS_H
#define ASSAY_METRIC_RISK_GROUPS_H

#include "metric/calibration.h"

typedef struct RiskGroup {
    double logit; /* of the mean probability */
    double happened;
    double weight; /* a share of all */
    double squared_weights;
} RiskGroup;

typedef struct RiskGroups {
    size_t count;
    RiskGroup *items;      /* by rising probability, but for the two outcomes of one cell */
    const int32_t *places; /* by risk_cell: its group, if it has one */
} RiskGroups;

/* O(rows). */
MUST_USE Status risk_groups_of(Context *context, const ModelPredictions *predictions,
                               RiskGroups *groups);

size_t risk_cell(double probability, double happened);

#endif
