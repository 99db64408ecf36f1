/* Training and testing one learner on one split. */
#include "experiment/trial.h"

#include <math.h>

#include "plan/plans.h"

Status prepared_learner_open(Context *context, Dataset *dataset, const Spec *learner,
                             const Tuning *tuning, PreparedLearner *prepared) {
    *prepared = (PreparedLearner){.dataset = dataset, .spec = learner};
    if (learner->grid == NULL) {
        return learner_prepare(context, learner, dataset, &prepared->prepared);
    }
    if (tuning->metric->type->scale.ideal != NULL) {
        return BAD_USAGE(context,
                         "%s is best at %s, not at either end, so it cannot tune %s; put another "
                         "metric first in ⟦-m⟧",
                         tuning->metric->name, tuning->metric->type->scale.ideal, learner->text);
    }
    PreparedLearner *candidates = NULL;
    NEW(context->arena, candidates, learner->grid->count);
    for (size_t i = 0; i < learner->grid->count; i++) {
        const Spec *setting = &learner->grid->candidates[i];
        candidates[i] = (PreparedLearner){.dataset = dataset, .spec = setting};
        TRY(learner_prepare(context, setting, dataset, &candidates[i].prepared));
    }
    prepared->tuning = tuning;
    prepared->candidates = candidates;
    return ASSAY_OK;
}

Status refuse_weightless(Context *context, const Dataset *dataset, Rows training) {
    for (size_t i = 0; i < training.count; i++) {
        if (dataset->weights == NULL || dataset->weights[training.rows[i]] > 0) {
            return ASSAY_OK;
        }
    }
    return BAD_INPUT(context,
                     "%s: every training row of one split has weight 0; remove the rows of weight "
                     "0, or train on a larger share",
                     dataset->source);
}

static Training training_of(const Context *context, const PreparedLearner *learner, Rows rows,
                            size_t replicate) {
    Random random = random_stream(context->seed, "learner", replicate);
    return (Training){.dataset = learner->dataset,
                      .rows = rows.rows,
                      .count = rows.count,
                      .settings = learner->spec->settings,
                      .prepared = learner->prepared,
                      .seed = random_bits(&random)};
}

Status untuned_fit(Context *context, const PreparedLearner *learner, Rows training,
                   size_t replicate, Fitted *fitted) {
    TRY(refuse_weightless(context, learner->dataset, training));
    *fitted = (Fitted){.learner = learner, .choice = {.score = NAN}};
    Training *job = NULL;
    NEW(context->arena, job, 1);
    *job = training_of(context, learner, training, replicate);
    return learner_of(learner->spec)->fit(context, job, &fitted->model);
}

Status fitted_predict(Context *context, const Fitted *fitted, Rows test, const double **outputs) {
    double *filled = NULL;
    NEW(context->arena, filled, test.count * target_width(&fitted->learner->dataset->target));
    *outputs = filled;
    return learner_of(fitted->learner->spec)
        ->predict(context, fitted->model, test.rows, test.count, filled);
}

Complexity fitted_complexity(const Fitted *fitted) {
    const Learner *learner = learner_of(fitted->learner->spec);
    return learner->complexity == NULL ? complexity_of_parameters(NAN)
                                       : learner->complexity(fitted->model);
}

Status untuned_trial(Context *context, const PreparedLearner *learner, const Split *split,
                     size_t replicate, Trial *trial) {
    double *outputs = NULL;
    NEW(context->arena, outputs, split->test.count * target_width(&learner->dataset->target));
    const ArenaMark before_model = arena_mark(context->arena);
    Fitted fitted;
    TRY(untuned_fit(context, learner, split->training, replicate, &fitted));
    TRY(learner_of(learner->spec)
            ->predict(context, fitted.model, split->test.rows, split->test.count, outputs));
    *trial = (Trial){
        .outputs = outputs, .choice = fitted.choice, .complexity = fitted_complexity(&fitted)};
    arena_rewind(context->arena, before_model);
    return ASSAY_OK;
}

bool trial_has_shortcut(const PreparedLearner *learner, const Splits *splits, size_t row_count) {
    return learner->candidates == NULL && learner_of(learner->spec)->leave_one_out != NULL &&
           splits->plan == &loo_plan && splits->resampling.split_count == row_count;
}

Status trial_shortcut(Context *context, const PreparedLearner *learner, Rows rows, double *outputs,
                      bool *is_done) {
    TRY(refuse_weightless(context, learner->dataset, rows));
    const ArenaMark mark = arena_mark(context->arena);
    const Training job = training_of(context, learner, rows, 0);
    TRY(learner_of(learner->spec)->leave_one_out(context, &job, outputs, is_done));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status trial_predictions(Context *context, const PreparedLearner *learner, Rows test,
                         const double *outputs, ModelPredictions *predictions) {
    const Dataset *dataset = learner->dataset;
    *predictions = (ModelPredictions){.count = test.count, .model = {.name = learner->spec->text}};
    TRY(target_select(context->arena, &dataset->target, test.rows, test.count,
                      &predictions->actual));
    if (dataset->weights != NULL) {
        Column weights = {.type = COLUMN_NUMERIC, .numbers = dataset->weights};
        TRY(column_select(context->arena, &weights, test.rows, test.count, &weights));
        predictions->weights = weights.numbers;
    }
    return model_take_outputs(context->arena, &dataset->target, outputs, test.count,
                              &predictions->model);
}

static Status printable_copy(Arena *arena, const char *text, const char **printable) {
    char *copy = arena_copy(arena, text);
    TRY(allocated(*printable = copy));
    text_make_printable(copy);
    return ASSAY_OK;
}

Status learner_failed(Context *context, const Dataset *dataset, const char *learner,
                      const char *cause, TextList last_lines) {
    LearnerFailure *failure = context->failure;
    Buffer ending = {.arena = context->arena}; /* on one line, as a message is */
    Buffer lines = {.arena = failure != NULL ? &failure->arena : context->arena};
    const char *text = NULL;
    for (size_t i = 0; i < last_lines.count; i++) {
        TRY(printable_copy(context->arena, last_lines.items[i], &text));
        buffer_format(&ending, i == 0 ? "; its standard error ended: %s" : " \u21B5 %s", text);
        buffer_format(&lines, i == 0 ? "%s" : "\n%s", text);
    }
    if (failure != NULL) {
        TRY(printable_copy(&failure->arena, cause, &failure->cause));
        TRY(buffer_finish(&lines, &failure->last_lines));
    }
    TRY(buffer_finish(&ending, &text));
    return FAIL(context, ASSAY_LEARNER_FAILED, "%s: the learner '%s' failed: %s%s", dataset->source,
                learner, cause, text);
}

static Status refuse_bare_classes(Context *context, const PreparedLearner *learner,
                                  const char *metric) {
    const bool is_callback = learner_is_callback(learner->spec);
    const char *cause = arena_format(
        context->arena, "%s needs probabilities, and it gave none; %s, or leave that metric out",
        metric, is_callback ? "give them" : "write a prob_CLASS column for each class");
    TRY(allocated(cause));
    const Status status =
        learner_failed(context, learner->dataset, learner->spec->text, cause, (TextList){0});
    context->error->cause = is_callback ? ASSAY_CAUSE_NO_PROBABILITIES : ASSAY_CAUSE_OTHER;
    return status;
}

Status trial_check_predictions(Context *context, const PreparedLearner *learner,
                               const ModelPredictions *predictions, MetricList metrics) {
    for (size_t i = 0; predictions->model.probabilities == NULL && i < metrics.count; i++) {
        const Metric *metric = metrics.items[i];
        if (metric->type->need == NEEDS_SCORES || metric->type->need == NEEDS_PROBABILITIES) {
            return refuse_bare_classes(context, learner, metric->name);
        }
    }
    return ASSAY_OK;
}

Status trial_check_metrics(Context *context, const Dataset *dataset, MetricList metrics) {
    const Spec unnamed = {.text = dataset->source};
    const PreparedLearner learner = {.dataset = dataset, .spec = &unnamed};
    const int32_t no_row = 0;
    const double no_output = 0;
    ModelPredictions predictions;
    TRY(trial_predictions(context, &learner, (Rows){&no_row, 0}, &no_output, &predictions));
    for (size_t i = 0; i < metrics.count; i++) {
        TRY(metric_check(context, metrics.items[i], &predictions));
    }
    return ASSAY_OK;
}
