/* A run as the Predictions and Scores that compare and ceiling take. */
#include "commands/run/compute.h"

#include "base/csv_field.h"
#include "base/sort.h"
#include "data/aggregate.h"
#include "data/relative.h"
#include "infer/refits.h"
#include <math.h>
#include <string.h>

static const Scorecard *finisher_card(const RunResults *results, size_t run, size_t finisher) {
    return result_at(results, run, results->finishers[finisher])->card;
}

Status run_predictions(Context *context, const RunResults *results, Predictions *predictions) {
    const DatasetRun *run = results->experiment->runs;
    ModelOutputs *models = NULL;
    NEW(context->arena, models, results->finisher_count);
    ModelPredictions one_model = {0};
    for (size_t learner = 0; learner < results->finisher_count; learner++) {
        TRY(record_predictions(context, run, &run->records[results->finishers[learner]],
                               &one_model));
        models[learner] = one_model.model;
    }
    *predictions = (Predictions){.name = run->dataset.name,
                                 .row_count = one_model.count,
                                 .actual = one_model.actual,
                                 .weights = one_model.weights,
                                 .clusters = one_model.clusters,
                                 .model_count = results->finisher_count,
                                 .models = models};
    return ASSAY_OK;
}

static Status name_models(Arena *arena, const RunResults *results, Scores *scores) {
    const char **names = NULL;
    bool *optimistic = NULL;
    NEW(arena, names, results->finisher_count);
    NEW(arena, optimistic, results->finisher_count);
    for (size_t learner = 0; learner < results->finisher_count; learner++) {
        names[learner] = finisher_card(results, 0, learner)->model;
        optimistic[learner] = finisher_card(results, 0, learner)->optimistic;
    }
    scores->model_count = results->finisher_count;
    scores->models = names;
    scores->optimistic = optimistic;
    return ASSAY_OK;
}

static Status describe_resampling(Context *context, const RunResults *results, size_t index,
                                  Resampling *resampling) {
    const DatasetRun *run = &results->experiment->runs[index];
    const RefitKind kind = run->refits.kind;
    *resampling = kind == REFITS_IN_FOLDS ? run_refit_resampling(run) : run->splits.resampling;
    if (kind == REFITS_NONE) {
        return ASSAY_OK;
    }
    Refits *refits = NULL;
    ModelRefits *models = NULL;
    NEW(context->arena, refits, 1);
    NEW(context->arena, models, results->finisher_count);
    for (size_t learner = 0; learner < results->finisher_count; learner++) {
        const LearnerResult *result = result_at(results, index, results->finishers[learner]);
        const Record *refit = result->record->refit;
        models[learner] = (ModelRefits){.model = result->card->model,
                                        .left_out = result->card->entries->estimate.value};
        if (refit != NULL) {
            models[learner].values =
                kind == REFITS_NESTED ? refit->nested_values : refit->splits.values;
            models[learner].influence = refit->nested_influence;
        }
    }
    *refits = run->refits;
    refits->split_count = run_refit_resampling(run).split_count;
    refits->models = models;
    refits->model_count = results->finisher_count;
    resampling->refits = refits;
    return ASSAY_OK;
}

static Status name_datasets(Context *context, const RunResults *results, Scores *scores) {
    Arena *arena = context->arena;
    const char **names = NULL;
    Resampling *resampling = NULL;
    NEW(arena, names, results->experiment->run_count);
    NEW(arena, resampling, results->experiment->run_count);
    bool any_pools = false;
    for (size_t i = 0; i < results->experiment->run_count; i++) {
        const DatasetRun *run = &results->experiment->runs[i];
        names[i] = run->dataset.name;
        TRY(describe_resampling(context, results, i, &resampling[i]));
        any_pools |= run_pools(run);
        if (!run_pools(run) && run_split_count(run) > scores->repeat_count) {
            scores->repeat_count = run_split_count(run);
        }
    }
    scores->name = "the data sets";
    scores->task_kind = TASK_DATASET;
    scores->task_count = results->experiment->run_count;
    scores->tasks = names;
    scores->design.resampling = NULL;
    scores->task_resampling = any_pools ? NULL : resampling;
    return ASSAY_OK;
}

static Status gather_values(Arena *arena, const RunResults *results, Scores *scores) {
    const size_t count = scores_size(scores);
    const size_t room = count / scores->model_count / results->experiment->run_count;
    double *values = NULL;
    NEW_UNSET(arena, values, count);
    scores->values = values;
    for (size_t learner = 0; learner < results->finisher_count; learner++) {
        for (size_t i = 0; i < results->experiment->run_count; i++, values += room) {
            const DatasetRun *run = &results->experiment->runs[i];
            const double *own = run_values(run, results->finishers[learner], 0);
            if (scores->task_kind == TASK_FOLD && run_pools(run)) {
                /* A learner whose refits failed has no test, and stands here at its own value. */
                const ModelRefits *model = &scores->design.resampling->refits->models[learner];
                for (size_t split = 0; split < room; split++) {
                    values[split] = model->values != NULL ? model->values[split] : model->left_out;
                }
                continue;
            }
            for (size_t split = 0; split < room; split++) {
                const bool has_value = !run_pools(run) && split < run_split_count(run);
                values[split] = has_value ? own[split] : NAN;
            }
            if (run_pools(run)) {
                values[0] = finisher_card(results, i, learner)->entries->estimate.value;
            }
        }
    }
    return ASSAY_OK;
}

static Status find_chance(Context *context, const RunResults *results, Scores *scores) {
    for (size_t learner = 0; learner < results->finisher_count; learner++) {
        if (is_baseline(&results->experiment->learners[results->finishers[learner]])) {
            TRY(scores_set_baseline(context, scores, learner));
        }
    }
    return ASSAY_OK;
}

Status run_scores(Context *context, const RunResults *results, Scores *scores,
                  const Estimate **means) {
    const DatasetRun *first = &results->experiment->runs[0];
    Resampling *resampling = NULL;
    NEW(context->arena, resampling, 1);
    TRY(describe_resampling(context, results, 0, resampling));
    *scores = (Scores){.name = first->dataset.name,
                       .scale = metric_scale(results->experiment->metrics.items[0]),
                       .chance = NAN,
                       .task_kind = TASK_FOLD,
                       .task_count = resampling->split_count,
                       .repeat_count = 1,
                       .design.resampling = resampling};
    TRY(name_models(context->arena, results, scores));
    if (results->experiment->run_count > 1) {
        TRY(name_datasets(context, results, scores));
    }
    TRY(gather_values(context->arena, results, scores));
    TRY(scores_make_relative(context, scores));
    if (scores->task_kind == TASK_FOLD && run_pools(first)) { /* an undefined refit is no gap */
        TRY(scores_match_tasks(context, scores, scores));
    }
    Estimate *own = NULL;
    if (results->experiment->run_count == 1 && !run_uses_632(first)) {
        NEW(context->arena, own, results->finisher_count);
        for (size_t learner = 0; learner < results->finisher_count; learner++) {
            own[learner] = finisher_card(results, 0, learner)->entries->estimate;
        }
    }
    *means = own;
    return find_chance(context, results, scores);
}

Status run_could_nest(Context *context, const RunResults *results, const Scores *scores,
                      bool *answer) {
    const Experiment *experiment = results->experiment;
    const DatasetRun *run = experiment->runs;
    const Plan *plan = run->splits.plan;
    const Column *groups = run->dataset.groups;
    *answer = false;
    if (!plan->ignores_time || run_pools(run) ||
        !metric_has_influence(experiment->metrics.items[0]) ||
        (groups != NULL ? groups->level_count : run->dataset.row_count) < MIN_NESTED_UNITS) {
        return ASSAY_OK;
    }
    double *losses = NULL;
    int32_t *order = NULL;
    NEW(context->arena, losses, scores->model_count);
    NEW(context->arena, order, scores->model_count);
    for (size_t model = 0; model < scores->model_count; model++) {
        const double mean = moments_of(scores_at(scores, model, 0), scores->task_count).mean;
        losses[model] = loss_on(scores->scale, mean);
    }
    TRY(sort_order(context->arena, losses, scores->model_count, order));
    return nested_cv_could_decide(context, scores, (size_t)order[0], (size_t)order[1], answer);
}

/* Pseudo-values are brought into their metric's range, as a reader of scores expects. */
static Status format_scores(const Experiment *experiment, const DatasetRun *run, size_t learner,
                            Buffer *lines) {
    const size_t count = run_split_count(run);
    double *values = NULL;
    NEW_UNSET(lines->arena, values, experiment->metrics.count * count);
    for (size_t place = 0; place < experiment->metrics.count; place++) {
        const Metric *metric = experiment->metrics.items[place];
        memcpy(values + place * count, run_values(run, learner, place), count * sizeof *values);
        if (metric_pools_folds(metric, &run->splits.resampling)) {
            fit_to_scale(values + place * count, count,
                         metric_scale_on(metric, &run->dataset.target));
        }
    }
    for (size_t split = 0; split < run_split_count(run); split++) {
        const SplitSummary *summary = &run->summaries[split];
        buffer_add_csv_field(lines, run->dataset.name);
        csv_next_text(lines, experiment->learners[learner].text);
        buffer_format(lines, ",%zu,%zu,%zu,%zu", summary->repeat, summary->fold,
                      summary->training_rows, summary->test_rows);
        for (size_t metric = 0; metric < experiment->metrics.count; metric++) {
            csv_next_number(lines, values[metric * count + split]);
        }
        buffer_add(lines, "\n");
    }
    return ASSAY_OK;
}

Status run_save_scores(Context *context, const Experiment *experiment, OutputFile *file) {
    Buffer lines = {.arena = context->arena};
    buffer_add(&lines, "dataset,model,repeat,fold,training_rows,test_rows");
    for (size_t metric = 0; metric < experiment->metrics.count; metric++) {
        csv_next_text(&lines, experiment->metrics.items[metric]->name);
    }
    buffer_add(&lines, "\n");
    for (size_t run = 0; run < experiment->run_count; run++) {
        for (size_t learner = 0; learner < experiment->learner_count; learner++) {
            TRY(format_scores(experiment, &experiment->runs[run], learner, &lines));
            TRY(output_write_buffer(context, file, &lines));
            lines.length = 0;
        }
    }
    return ASSAY_OK;
}
