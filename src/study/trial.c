/* Training and testing one learner on one split. */
#include "study/trial.h"

#include <math.h>

#include "plan/plans.h"
#include "study/external/external.h"
#include "study/inner_splits.h"
#include "study/tuning.h"

Status entrant_open(Context *context, Dataset *dataset, const Spec *learner, const Tuning *tuning,
                    Entrant *entrant) {
    *entrant = (Entrant){.dataset = dataset, .learner = learner};
    if (learner->grid == NULL) {
        return learner_prepare(context, learner, dataset, &entrant->prepared);
    }
    Entrant *candidates = NULL;
    NEW(context->arena, candidates, learner->grid->count);
    for (size_t i = 0; i < learner->grid->count; i++) {
        const Spec *setting = &learner->grid->candidates[i];
        candidates[i] = (Entrant){.dataset = dataset, .learner = setting};
        TRY(learner_prepare(context, setting, dataset, &candidates[i].prepared));
    }
    entrant->tuning = tuning;
    entrant->candidates = candidates;
    return ASSAY_OK;
}

static Status refuse_weightless(Context *context, const Dataset *dataset, Rows training) {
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

Status trial_check_splits(Context *context, const Dataset *dataset, const Splits *splits,
                          const Spec *learners, size_t learner_count, const Tuning *tuning) {
    bool has_inner_plan = false;
    for (size_t i = 0; i < learner_count; i++) {
        has_inner_plan |= learners[i].grid != NULL && tuning->plan_was_given;
    }
    size_t weightless = 0;
    for (size_t row = 0; dataset->weights != NULL && row < dataset->row_count; row++) {
        weightless += dataset->weights[row] == 0;
    }
    /* Leaving out one row leaves some weight, unless that row had it all. */
    const bool may_lack_weight =
        weightless > 0 && (splits->plan != &loo_plan || dataset->groups != NULL ||
                           weightless + 1 >= dataset->row_count);
    const size_t count = has_inner_plan || may_lack_weight ? splits->resampling.split_count : 0;
    for (size_t index = 0; index < count; index++) {
        TRY(progress_poll(context));
        const ArenaMark mark = arena_mark(context->arena);
        Split split;
        TRY(splits_get(context->arena, splits, index, &split));
        TRY(refuse_weightless(context, dataset, split.training));
        if (has_inner_plan && split.validation.count == 0) {
            InnerSplits inner;
            TRY(inner_splits_make(context, &(Entrant){.dataset = dataset, .tuning = tuning},
                                  split.training, index, &inner));
        }
        arena_rewind(context->arena, mark);
    }
    return ASSAY_OK;
}

static Training training_of(const Context *context, const Entrant *entrant, Rows rows,
                            size_t replicate) {
    Random random = random_stream(context->seed, "learner", replicate);
    return (Training){.dataset = entrant->dataset,
                      .rows = rows.rows,
                      .count = rows.count,
                      .settings = entrant->learner->settings,
                      .prepared = entrant->prepared,
                      .seed = random_bits(&random)};
}

Status trial_fit(Context *context, const Entrant *entrant, Rows training, Rows validation,
                 size_t replicate, Fitted *fitted) {
    TRY(refuse_weightless(context, entrant->dataset, training));
    *fitted = (Fitted){.entrant = entrant, .choice = {.score = NAN}};
    if (entrant->candidates != NULL) {
        TRY(tuning_choose(context, entrant, training, validation, replicate, &fitted->choice));
        fitted->entrant = &entrant->candidates[fitted->choice.candidate];
    }
    Training *job = NULL;
    NEW(context->arena, job, 1);
    *job = training_of(context, fitted->entrant, training, replicate);
    return learner_of(entrant->learner)->fit(context, job, &fitted->model);
}

Status fitted_predict(Context *context, const Fitted *fitted, Rows test, const double **outputs) {
    double *filled = NULL;
    NEW(context->arena, filled, test.count * target_width(&fitted->entrant->dataset->target));
    *outputs = filled;
    return learner_of(fitted->entrant->learner)
        ->predict(context, fitted->model, test.rows, test.count, filled);
}

Complexity fitted_complexity(const Fitted *fitted) {
    const Learner *learner = learner_of(fitted->entrant->learner);
    return learner->complexity == NULL ? complexity_of_parameters(NAN)
                                       : learner->complexity(fitted->model);
}

Status trial_run(Context *context, const Entrant *entrant, const Split *split, size_t replicate,
                 Trial *trial) {
    double *outputs = NULL;
    NEW(context->arena, outputs, split->test.count * target_width(&entrant->dataset->target));
    const ArenaMark before_model = arena_mark(context->arena);
    Fitted fitted;
    TRY(trial_fit(context, entrant, split->training, split->validation, replicate, &fitted));
    TRY(learner_of(entrant->learner)
            ->predict(context, fitted.model, split->test.rows, split->test.count, outputs));
    *trial = (Trial){
        .outputs = outputs, .choice = fitted.choice, .complexity = fitted_complexity(&fitted)};
    arena_rewind(context->arena, before_model);
    return ASSAY_OK;
}

bool trial_has_shortcut(const Entrant *entrant, const Splits *splits, size_t row_count) {
    return entrant->candidates == NULL && learner_of(entrant->learner)->leave_one_out != NULL &&
           splits->plan == &loo_plan && splits->resampling.split_count == row_count;
}

Status trial_shortcut(Context *context, const Entrant *entrant, Rows rows, double *outputs,
                      bool *is_done) {
    TRY(refuse_weightless(context, entrant->dataset, rows));
    const ArenaMark mark = arena_mark(context->arena);
    const Training job = training_of(context, entrant, rows, 0);
    TRY(learner_of(entrant->learner)->leave_one_out(context, &job, outputs, is_done));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status trial_outcomes(Context *context, const Entrant *entrant, Rows test, const double *outputs,
                      Outcomes *outcomes) {
    const Dataset *dataset = entrant->dataset;
    *outcomes = (Outcomes){.count = test.count, .model = {.name = entrant->learner->text}};
    TRY(target_select(context->arena, &dataset->target, test.rows, test.count, &outcomes->actual));
    if (dataset->weights != NULL) {
        Column weights = {.type = COLUMN_NUMERIC, .numbers = dataset->weights};
        TRY(column_select(context->arena, &weights, test.rows, test.count, &weights));
        outcomes->weights = weights.numbers;
    }
    return model_take_outputs(context->arena, &dataset->target, outputs, test.count,
                              &outcomes->model);
}

Status trial_check_outcomes(Context *context, const Entrant *entrant, const Outcomes *outcomes,
                            MetricList metrics) {
    for (size_t i = 0; outcomes->model.probabilities == NULL && i < metrics.count; i++) {
        const Metric *metric = metrics.items[i];
        if (metric->need == NEEDS_SCORES || metric->need == NEEDS_PROBABILITIES) {
            return FAIL(context, ASSAY_LEARNER_FAILED,
                        "%s: the learner '%s'" CAUSE_MARK "%s needs probabilities, and it gave "
                        "none; write a prob_CLASS column for each class, or leave that metric out",
                        entrant->dataset->source, entrant->learner->text, metric->entry.name);
        }
    }
    return ASSAY_OK;
}

Status trial_check_metrics(Context *context, const Dataset *dataset, MetricList metrics) {
    const Spec unnamed = {.text = dataset->source};
    const Entrant entrant = {.dataset = dataset, .learner = &unnamed};
    const int32_t no_row = 0;
    const double no_output = 0;
    Outcomes outcomes;
    TRY(trial_outcomes(context, &entrant, (Rows){&no_row, 0}, &no_output, &outcomes));
    for (size_t i = 0; i < metrics.count; i++) {
        TRY(metric_check(context, metrics.items[i], &outcomes));
    }
    return ASSAY_OK;
}
