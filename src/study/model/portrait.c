/* Fitting a model and taking its portrait. */
#include "study/model/portrait.h"

Status portrait_check(Context *context, const Spec *learner) {
    if (learner_of(learner)->describe == NULL) {
        return BAD_USAGE(context,
                         "assay cannot see inside the models of '%s'; choose one of `assay list "
                         "learners`",
                         learner->text);
    }
    return ASSAY_OK;
}

Status portrait_make(Context *context, const Entrant *entrant, Rows training, Rows validation,
                     Portrait *portrait) {
    const Learner *learner = learner_of(entrant->learner);
    *portrait = (Portrait){
        .name = entrant->learner->text, .dataset = entrant->dataset, .training = training};
    TRY(portrait_check(context, entrant->learner));
    progress_begin(context, "training", 0);
    TRY(trial_fit(context, entrant, training, validation, 0, &portrait->fitted));
    if (entrant->learner->grid != NULL) {
        portrait->chosen =
            entrant->learner->grid->candidates[portrait->fitted.choice.candidate].text;
    }
    portrait->complexity = learner->complexity(portrait->fitted.model);
    TRY(learner->describe(context, portrait->fitted.model, &portrait->description));
    TRY(portrait_find_segments(context, portrait));
    return portrait_write(context, portrait);
}
