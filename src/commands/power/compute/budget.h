/* How many votes or trusted labels a wanted precision needs. */
#ifndef ASSAY_COMMANDS_POWER_COMPUTE_BUDGET_H
#define ASSAY_COMMANDS_POWER_COMPUTE_BUDGET_H

#include "commands/power/compute.h"
#include "commands/shared/model_estimates.h"

/* For a pair, a difference is one to detect at the power. For one model it is the half-width of
 * the interval. What does not apply is NaN. */
typedef struct Budget {
    const ModelEstimates *estimates;
    size_t a;
    size_t b; /* NO_MODEL if there is one */
    double power;
    double have;      /* votes, or labelled items */
    double planned;   /* --items, or else those */
    double reachable; /* the difference that they allow */
    double difference;
    bool difference_is_pilots;
    double needed;
    double needed_alone;     /* labels without the judge */
    double most;             /* items that the judge has rated */
    double least_difference; /* with all of those labelled */
} Budget;

MUST_USE Status budget_compute(Context *context, const ModelEstimates *estimates,
                               const PowerOptions *options, Budget *budget);

#endif
