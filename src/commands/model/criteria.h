/* AIC, BIC and two-part MDL, and the optimism that each implies. docs/methods/models.md gives the
 * codes. */
#ifndef ASSAY_COMMANDS_MODEL_CRITERIA_H
#define ASSAY_COMMANDS_MODEL_CRITERIA_H

#include "commands/model/summary.h"

/* The loss for each row in which a model's penalties are most naturally put. */
typedef enum LossUnit { UNIT_ERROR, UNIT_LOG_LOSS, UNIT_MSE } LossUnit;

extern const char *const loss_unit_metrics[]; /* by LossUnit: the metric's name */

typedef struct Criterion {
    double value;       /* NaN where undefined */
    double optimism;    /* in the LossUnit */
    const char *reason; /* why it is undefined */
} Criterion;

typedef struct Criteria {
    LossUnit unit;
    double training_loss; /* in `unit` */
    double log_likelihood;
    double free_parameters; /* the k of AIC and BIC */
    double model_bits;
    double data_bits;
    Criterion aic;
    Criterion bic;
    Criterion mdl;
} Criteria;

MUST_USE Status model_summary_criteria(Context *context, const ModelSummary *summary,
                                       Criteria *criteria);

#endif
