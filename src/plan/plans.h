/* The descriptors of the plans, and a parameter that they share. */
#ifndef ASSAY_PLAN_PLANS_H
#define ASSAY_PLAN_PLANS_H

#include "base/limits.h"
#include "plan/plan.h"

#define REPEATS_PARAMETER(Settings)                           \
    PARAMETER(INTEGER, "repeats", Settings, repeats),         \
        .fallback = "1", .minimum = 1, .maximum = MAX_SPLITS, \
        .help = "how many times, each with a new shuffle"

extern const Plan cv_plan;
extern const Plan holdout_plan;
extern const Plan loo_plan;
extern const Plan bootstrap_plan;
extern const Plan time_plan;
extern const Plan five_by_two_plan;
extern const Plan column_plan;
extern const Plan test_file_plan;
extern const Plan training_plan;

#endif
