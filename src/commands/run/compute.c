/* Turning an experiment's records into estimates, Predictions and Scores. */
#include "commands/run/compute.h"

#include <math.h>
#include <string.h>

#include "base/csv_field.h"
#include "base/moments.h"
#include "data/levels.h"

static bool is_baseline(const Spec *learner) {
    return learner->entry == catalog_lookup(&learner_catalog, "baseline");
}

static bool is_optimistic(const DatasetRun *run, const Record *record) {
    const Learner *used = learner_of(record->learner.spec);
    return run->splits.optimistic || (used->traits & PEEKS_AT_TEST_ROWS) != 0;
}

static Status tested_rows(Arena *arena, const DatasetRun *run, Rows *tested) {
    int32_t *rows = NULL;
    NEW_UNSET(arena, rows, run->dataset.row_count);
    *tested = (Rows){.rows = rows};
    for (size_t row = 0; row < run->dataset.row_count; row++) {
        if (run->is_tested[row]) {
            rows[tested->count++] = (int32_t)row;
        }
    }
    return ASSAY_OK;
}

static Status pooled_outcomes(Context *context, const DatasetRun *run, const Record *record,
                              ModelPredictions *predictions) {
    const size_t width = target_width(&run->dataset.target);
    Rows tested;
    TRY(tested_rows(context->arena, run, &tested));
    double *outputs = NULL;
    NEW_UNSET(context->arena, outputs, tested.count * width);
    for (size_t i = 0; i < tested.count; i++) {
        memcpy(outputs + i * width, record->pooled_outputs + (size_t)tested.rows[i] * width,
               width * sizeof *outputs);
    }
    TRY(trial_predictions(context, &record->learner, tested, outputs, predictions));
    predictions->model.optimistic = is_optimistic(run, record);
    if (run->dataset.groups != NULL) {
        Column *clusters = NULL;
        NEW(context->arena, clusters, 1);
        TRY(column_select(context->arena, run->dataset.groups, tested.rows, tested.count,
                          clusters));
        TRY(levels_drop_unused(context->arena, clusters, tested.count));
        predictions->clusters = clusters;
    }
    return ASSAY_OK;
}

static Estimate chosen_estimator(const BootstrapEstimates *estimates, Combination combination) {
    if (combination == COMBINE_OUT_OF_BAG) {
        return estimates->out_of_bag;
    }
    return combination == COMBINE_632 ? estimates->point_632 : estimates->point_632_plus;
}

/* Turns the card's out-of-bag estimates into those that the plan asks for. */
static Status apply_bootstrap(Arena *arena, const DatasetRun *run, const Record *record,
                              const IntervalOptions *options, Scorecard *card,
                              BootstrapEstimates **bootstrap) {
    NEW(arena, *bootstrap, card->figure_count);
    for (size_t metric = 0; metric < card->figure_count; metric++) {
        CardEntry *figure = &card->figures[metric];
        BootstrapEstimates *estimates = &(*bootstrap)[metric];
        *estimates = bootstrap_632(figure->estimate, figure->training,
                                   record->no_information[metric], figure->scale);
        if (options->method == NULL) {
            bootstrap_632_allow_for_bias(estimates);
        }
        if (record->failed_splits > 0 || record->training_failed) {
            estimates->point_632 = estimates->point_632_plus =
                record->failed_splits > 0
                    ? figure->estimate
                    : estimate_undefined(NULL, "the learner failed when trained on all rows");
        }
        figure->estimate = chosen_estimator(estimates, run->splits.combination);
    }
    return ASSAY_OK;
}

/* Splits do not fail at random, so the rest would give a biased estimate. */
static Status withhold_estimates(Arena *arena, const DatasetRun *run, const Record *record,
                                 Scorecard *card) {
    const size_t count = run_split_count(run);
    const char *reason = arena_format(arena, "the learner failed on %zu of %zu split%s",
                                      record->failed_splits, count, plural(count));
    for (size_t metric = 0; metric < card->figure_count; metric++) {
        card->figures[metric].estimate = estimate_undefined(NULL, reason);
    }
    return allocated(reason);
}

static Status estimate_learner(Context *context, MetricList metrics, const DatasetRun *run,
                               size_t learner, const IntervalOptions *options, Scorecard *card) {
    const Record *record = &run->records[learner];
    TRY(scorecard_open(context->arena, metrics, card));
    for (size_t metric = 0; metric < metrics.count; metric++) {
        card->figures[metric].training = record->training_values[metric];
    }
    if (record->failed_splits > 0) {
        return withhold_estimates(context->arena, run, record, card);
    }
    if (!run_pools(run)) {
        scorecard_over_splits(context, record->splits, run->splits.resampling, run->dataset.groups,
                              options, card);
        return ASSAY_OK;
    }
    const ArenaMark mark = arena_mark(context->arena);
    ModelPredictions predictions;
    TRY(pooled_outcomes(context, run, record, &predictions));
    TRY(scorecard_on_rows(context, &predictions, options, card));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status record_value(Context *context, const DatasetRun *run, const Record *record, double *value) {
    const Metric *metric = record->metrics.items[0];
    Estimate estimate = {.low = NAN, .high = NAN};
    if (run_pools(run)) {
        const ArenaMark mark = arena_mark(context->arena);
        ModelPredictions predictions;
        TRY(pooled_outcomes(context, run, record, &predictions));
        TRY(metrics_measure(context, &predictions, (MetricList){&metric, 1}, &estimate));
        arena_rewind(context->arena, mark);
    } else {
        estimate.value = moments_of(record->splits.values, run_split_count(run)).mean;
    }
    if (run_is_bootstrapped(run)) {
        const BootstrapEstimates estimates =
            bootstrap_632(estimate, record->training_values[0], record->no_information[0],
                          metric_scale_on(metric, &run->dataset.target));
        estimate = chosen_estimator(&estimates, run->splits.combination);
    }
    *value = estimate.value;
    return ASSAY_OK;
}

/* Of the rows that were tested, which under some plans are not all. */
static Status subject_baseline(Context *context, const DatasetRun *run, const Baseline **baseline) {
    const Dataset *dataset = &run->dataset;
    if (!run_pools(run)) {
        return baseline_of(context, &dataset->target, dataset->weights, dataset->row_count,
                           baseline);
    }
    ModelPredictions tested;
    TRY(pooled_outcomes(context, run, run->records, &tested));
    return baseline_of(context, &tested.actual, tested.weights, tested.count, baseline);
}

static Status add_findings(Context *context, const Experiment *experiment, const DatasetRun *run,
                           const IntervalOptions *options, Findings *findings) {
    const Baseline *baseline = NULL;
    TRY(subject_baseline(context, run, &baseline));
    const char *basis = arena_format(context->arena, "by %s", run->splits.description);
    TRY(allocated(basis));
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        const Spec *spec = &experiment->learners[learner];
        const size_t place = findings->cards.count++;
        Scorecard *card = &findings->cards.items[place];
        *card = (Scorecard){.dataset = run->dataset.name,
                            .model = spec->text,
                            .count = run->splits.resampling.tested_rows,
                            .basis = basis,
                            .optimistic = is_optimistic(run, &run->records[learner]),
                            .has_training = true,
                            .training_failed = run->records[learner].training_failed,
                            .target = &run->dataset.target,
                            .baseline = is_baseline(spec) ? NULL : baseline};
        TRY(estimate_learner(context, experiment->metrics, run, learner, options, card));
        if (run_is_bootstrapped(run)) {
            TRY(apply_bootstrap(context->arena, run, &run->records[learner], options, card,
                                &findings->bootstrap[place]));
        }
    }
    return ASSAY_OK;
}

Status experiment_findings(Context *context, const Experiment *experiment,
                           const IntervalOptions *options, Findings *findings) {
    const size_t count = experiment->run_count * experiment->learner_count;
    *findings = (Findings){0};
    NEW(context->arena, findings->cards.items, count);
    NEW(context->arena, findings->bootstrap, count);
    for (size_t i = 0; i < experiment->run_count; i++) {
        TRY(add_findings(context, experiment, &experiment->runs[i], options, findings));
    }
    return ASSAY_OK;
}

Status experiment_predictions(Context *context, const Experiment *experiment, const DatasetRun *run,
                              Predictions *predictions) {
    ModelOutputs *models = NULL;
    NEW(context->arena, models, experiment->learner_count);
    ModelPredictions one_model = {0};
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        TRY(pooled_outcomes(context, run, &run->records[learner], &one_model));
        models[learner] = one_model.model;
    }
    *predictions = (Predictions){.name = run->dataset.name,
                                 .row_count = one_model.count,
                                 .actual = one_model.actual,
                                 .weights = one_model.weights,
                                 .clusters = one_model.clusters,
                                 .model_count = experiment->learner_count,
                                 .models = models};
    return ASSAY_OK;
}

static Status name_models(Arena *arena, const Experiment *experiment, Scores *scores) {
    const char **names = NULL;
    bool *optimistic = NULL;
    NEW(arena, names, experiment->learner_count);
    NEW(arena, optimistic, experiment->learner_count);
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        names[learner] = experiment->learners[learner].text;
        optimistic[learner] =
            is_optimistic(&experiment->runs[0], &experiment->runs[0].records[learner]);
    }
    scores->model_count = experiment->learner_count;
    scores->models = names;
    scores->optimistic = optimistic;
    return ASSAY_OK;
}

static Status describe_resampling(Arena *arena, const Experiment *experiment, const DatasetRun *run,
                                  Resampling *resampling) {
    *resampling = run->splits.resampling;
    if (run->half_splits.plan == NULL) {
        return ASSAY_OK;
    }
    HalfScores *halves = NULL;
    const double **values = NULL;
    NEW(arena, halves, 1);
    NEW(arena, values, experiment->learner_count);
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        values[learner] = run->records[learner].half_values;
    }
    *halves = (HalfScores){run->half_splits.resampling.split_count / HALF_COUNT, values};
    resampling->halves = halves;
    return ASSAY_OK;
}

static Status name_datasets(Arena *arena, const Experiment *experiment, Scores *scores) {
    const char **names = NULL;
    Resampling *resampling = NULL;
    NEW(arena, names, experiment->run_count);
    NEW(arena, resampling, experiment->run_count);
    bool any_pools = false;
    for (size_t i = 0; i < experiment->run_count; i++) {
        const DatasetRun *run = &experiment->runs[i];
        names[i] = run->dataset.name;
        TRY(describe_resampling(arena, experiment, run, &resampling[i]));
        any_pools |= run_pools(run);
        if (!run_pools(run) && run_split_count(run) > scores->repeat_count) {
            scores->repeat_count = run_split_count(run);
        }
    }
    scores->name = "the data sets";
    scores->task_kind = TASK_DATASET;
    scores->task_count = experiment->run_count;
    scores->tasks = names;
    scores->resampling = any_pools ? NULL : resampling;
    return ASSAY_OK;
}

static Status gather_values(Arena *arena, const Experiment *experiment, const Scorecards *cards,
                            Scores *scores) {
    const size_t count = scores->model_count * scores->task_count * scores->repeat_count;
    const size_t room = count / scores->model_count / experiment->run_count;
    double *values = NULL;
    NEW_UNSET(arena, values, count);
    scores->values = values;
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        for (size_t i = 0; i < experiment->run_count; i++, values += room) {
            const DatasetRun *run = &experiment->runs[i];
            const double *own = run_values(run, learner, 0);
            for (size_t split = 0; split < room; split++) {
                const bool has_value = !run_pools(run) && split < run_split_count(run);
                values[split] = has_value ? own[split] : NAN;
            }
            if (run_pools(run)) {
                values[0] =
                    cards->items[i * experiment->learner_count + learner].figures[0].estimate.value;
            }
        }
    }
    return ASSAY_OK;
}

static Status find_chance(Context *context, const Experiment *experiment, Scores *scores) {
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        if (is_baseline(&experiment->learners[learner])) {
            Scores means;
            TRY(scores_task_means(context, scores, &means));
            scores->chance = moments_of(scores_at(&means, learner, 0), means.task_count).mean;
        }
    }
    return ASSAY_OK;
}

Status experiment_scores(Context *context, const Experiment *experiment, const Scorecards *cards,
                         Scores *scores) {
    const DatasetRun *first = &experiment->runs[0];
    Resampling *resampling = NULL;
    NEW(context->arena, resampling, 1);
    TRY(describe_resampling(context->arena, experiment, first, resampling));
    *scores = (Scores){.name = first->dataset.name,
                       .scale = metric_scale(experiment->metrics.items[0]),
                       .chance = NAN,
                       .task_kind = TASK_FOLD,
                       .task_count = run_split_count(first),
                       .repeat_count = 1,
                       .resampling = resampling};
    TRY(name_models(context->arena, experiment, scores));
    if (experiment->run_count > 1) {
        TRY(name_datasets(context->arena, experiment, scores));
    }
    TRY(gather_values(context->arena, experiment, cards, scores));
    return find_chance(context, experiment, scores);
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

Status experiment_save_scores(Context *context, const Experiment *experiment, OutputFile *file) {
    Buffer lines = {.arena = context->arena};
    buffer_add(&lines, "dataset,model,repeat,fold,training_rows,test_rows");
    for (size_t metric = 0; metric < experiment->metrics.count; metric++) {
        csv_next_text(&lines, experiment->metrics.items[metric]->entry.name);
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
