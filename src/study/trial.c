/* Training and testing one learner on one split. */
#include "study/trial.h"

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

Status trial_predict(Context *context, const Entrant *entrant, Rows training, Rows test,
                     size_t replicate, const double **outputs) {
    TRY(refuse_weightless(context, entrant->dataset, training));
    double *filled = NULL;
    NEW(context->arena, filled, test.count * target_width(&entrant->dataset->target));
    Random random = random_stream(context->seed, "learner", replicate);
    const Training job = {.dataset = entrant->dataset,
                          .rows = training.rows,
                          .count = training.count,
                          .settings = entrant->learner->settings,
                          .prepared = entrant->prepared,
                          .seed = random_bits(&random)};
    const Learner *learner = learner_of(entrant->learner);
    const ArenaMark before_model = arena_mark(context->arena);
    const void *model = NULL;
    TRY(learner->fit(context, &job, &model));
    TRY(learner->predict(context, model, test.rows, test.count, filled));
    arena_rewind(context->arena, before_model);
    *outputs = filled;
    return ASSAY_OK;
}

static Status read_probabilities(Arena *arena, const Target *target, const double *probabilities,
                                 size_t count, ModelOutputs *model) {
    const size_t width = target->class_count;
    int32_t *classes = NULL;
    NEW_UNSET(arena, classes, count);
    for (size_t i = 0; i < count; i++) {
        classes[i] = most_probable_class(probabilities + i * width, width);
    }
    model->classes = classes;
    model->probabilities = probabilities;
    if (target->positive != MISSING_CODE) {
        double *scores = NULL;
        NEW_UNSET(arena, scores, count);
        for (size_t i = 0; i < count; i++) {
            scores[i] = probabilities[i * width + (size_t)target->positive];
        }
        model->scores = scores;
        model->scores_are_probabilities = true;
    }
    return ASSAY_OK;
}

static Status select_weights(Arena *arena, const double *weights, Rows rows,
                             const double **selected) {
    double *copy = NULL;
    NEW_UNSET(arena, copy, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        copy[i] = weights[rows.rows[i]];
    }
    *selected = copy;
    return ASSAY_OK;
}

Status trial_outcomes(Context *context, const Entrant *entrant, Rows test, const double *outputs,
                      Outcomes *outcomes) {
    const Dataset *dataset = entrant->dataset;
    *outcomes = (Outcomes){.count = test.count, .model = {.name = entrant->learner->text}};
    TRY(target_select(context->arena, &dataset->target, test.rows, test.count, &outcomes->actual));
    if (dataset->weights != NULL) {
        TRY(select_weights(context->arena, dataset->weights, test, &outcomes->weights));
    }
    if (dataset->target.problem == PROBLEM_REGRESSION) {
        outcomes->model.values = outputs;
        return ASSAY_OK;
    }
    return read_probabilities(context->arena, &dataset->target, outputs, test.count,
                              &outcomes->model);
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

Status first_rows(Arena *arena, size_t count, Rows *rows) {
    int32_t *numbers = NULL;
    NEW_UNSET(arena, numbers, count);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (int32_t)i;
    }
    *rows = (Rows){numbers, count};
    return ASSAY_OK;
}
