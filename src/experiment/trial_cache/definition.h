/* What decides a trial's result, as text that is the same however it was typed. Defaults are left
 * out, so that a parameter added later does not change it. */
#ifndef ASSAY_EXPERIMENT_TRIAL_CACHE_DEFINITION_H
#define ASSAY_EXPERIMENT_TRIAL_CACHE_DEFINITION_H

#include "experiment/trial.h"

/* Raise it with any change to a built-in plan or default that alters a seeded result. A learner has
 * a `revision` of its own, which leaves the others' trials usable. */
enum { TRIAL_REVISION = 1 };

/* Without the settings that only add splits or combine their results. */
MUST_USE Status plan_definition(Context *context, const Spec *plan, const char **text);

/* It starts with the name of the learner's entry. */
MUST_USE Status learner_definition(Context *context, const PreparedLearner *learner,
                                   const char **text);

#endif
