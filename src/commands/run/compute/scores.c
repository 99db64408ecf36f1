/* A run as the Predictions and Scores that compare and ceiling take. */
#include "commands/run/compute.h"

#include "base/csv_field.h"
#include "data/aggregate.h"
#include "data/relative.h"
#include <math.h>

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

static Status describe_resampling(Arena *arena, const RunResults *results, const DatasetRun *run,
                                  Resampling *resampling) {
    *resampling = run->splits.resampling;
    if (run->half_splits.plan == NULL) {
        return ASSAY_OK;
    }
    HalfScores *halves = NULL;
    const double **values = NULL;
    NEW(arena, halves, 1);
    NEW(arena, values, results->finisher_count);
    for (size_t learner = 0; learner < results->finisher_count; learner++) {
        values[learner] = run->records[results->finishers[learner]].half_values;
    }
    *halves = (HalfScores){run->half_splits.resampling.split_count / HALF_COUNT, values};
    resampling->halves = halves;
    return ASSAY_OK;
}

static Status name_datasets(Arena *arena, const RunResults *results, Scores *scores) {
    const char **names = NULL;
    Resampling *resampling = NULL;
    NEW(arena, names, results->experiment->run_count);
    NEW(arena, resampling, results->experiment->run_count);
    bool any_pools = false;
    for (size_t i = 0; i < results->experiment->run_count; i++) {
        const DatasetRun *run = &results->experiment->runs[i];
        names[i] = run->dataset.name;
        TRY(describe_resampling(arena, results, run, &resampling[i]));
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
    TRY(describe_resampling(context->arena, results, first, resampling));
    *scores = (Scores){.name = first->dataset.name,
                       .scale = metric_scale(results->experiment->metrics.items[0]),
                       .chance = NAN,
                       .task_kind = TASK_FOLD,
                       .task_count = run_split_count(first),
                       .repeat_count = 1,
                       .design.resampling = resampling};
    TRY(name_models(context->arena, results, scores));
    if (results->experiment->run_count > 1) {
        TRY(name_datasets(context->arena, results, scores));
    }
    TRY(gather_values(context->arena, results, scores));
    TRY(scores_make_relative(context, scores));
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

static void format_scores(const Experiment *experiment, const DatasetRun *run, size_t learner,
                          Buffer *lines) {
    for (size_t split = 0; split < run_split_count(run); split++) {
        const SplitSummary *summary = &run->summaries[split];
        buffer_add_csv_field(lines, run->dataset.name);
        csv_next_text(lines, experiment->learners[learner].text);
        buffer_format(lines, ",%zu,%zu,%zu,%zu", summary->repeat, summary->fold,
                      summary->training_rows, summary->test_rows);
        for (size_t metric = 0; metric < experiment->metrics.count; metric++) {
            csv_next_number(lines, run_values(run, learner, metric)[split]);
        }
        buffer_add(lines, "\n");
    }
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
            format_scores(experiment, &experiment->runs[run], learner, &lines);
            TRY(output_write_buffer(context, file, &lines));
            lines.length = 0;
        }
    }
    return ASSAY_OK;
}
