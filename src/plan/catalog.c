/* The catalog of plans, and choosing from it. */
#include "plan/plans.h"

static const Entry *const entries[] = {
    &cv_plan.entry,        &holdout_plan.entry,   &loo_plan.entry,
    &bootstrap_plan.entry, &time_plan.entry,      &five_by_two_plan.entry,
    &column_plan.entry,    &test_file_plan.entry, &training_plan.entry,
};

const Catalog plan_catalog = {.noun = "plan", .entries = entries, .count = COUNT_OF(entries)};

Status plan_parse(Context *context, const char *text, bool has_test_file, bool has_times,
                  Spec *plan) {
    const Plan *usual = has_test_file ? &test_file_plan : has_times ? &time_plan : &cv_plan;
    TRY(spec_parse(context, &plan_catalog, text == NULL ? usual->entry.name : text, plan));
    if (plan->entry == &column_plan.entry && plan_fold_column(plan) == NULL) {
        return BAD_USAGE(context, "the plan column needs the name of the column that holds the "
                                  "folds, as in ⟦--plan column:name=fold⟧");
    }
    return plan_check_test_file(context, plan, has_test_file);
}
