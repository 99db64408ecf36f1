/* The descriptors of the plans, for the catalog. */
#ifndef ASSAY_PLAN_PLANS_H
#define ASSAY_PLAN_PLANS_H

#include "plan/plan.h"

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
