/* Fitting a model and taking its summary. */
#include "commands/model/summary.h"

Status model_summary_check(Context *context, const Spec *learner) {
    if (learner_of(learner)->describe == NULL) {
        return BAD_USAGE(context,
                         "assay cannot see inside the models of '%s'; choose one of `assay list "
                         "learners`",
                         learner->text);
    }
    return ASSAY_OK;
}

Status model_summary_make(Context *context, const PreparedLearner *prepared, Rows training,
                          Rows validation, ModelSummary *summary) {
    const Learner *learner = learner_of(prepared->spec);
    *summary = (ModelSummary){
        .name = prepared->spec->text, .dataset = prepared->dataset, .training = training};
    TRY(model_summary_check(context, prepared->spec));
    progress_begin(context, "training", 0);
    TRY(tuned_fit(context, prepared, &(Split){.training = training, .validation = validation}, 0,
                  &summary->fitted));
    if (prepared->spec->grid != NULL) {
        summary->chosen = prepared->spec->grid->candidates[summary->fitted.choice.candidate].text;
    }
    summary->complexity = learner->complexity(summary->fitted.model);
    TRY(learner->describe(context, summary->fitted.model, &summary->description));
    TRY(model_summary_find_segments(context, summary));
    return model_summary_write(context, summary);
}
