/* Turning an experiment's records into estimates, Predictions and Scores. */
#include "study/findings.h"

#include <math.h>
#include <string.h>

#include "base/moments.h"
#include "data/levels.h"

bool is_optimistic(const Subject *subject, size_t learner) {
    const Learner *used = learner_of(subject->records[learner].entrant.learner);
    return subject->splits.optimistic || (used->traits & PEEKS_AT_TEST_ROWS) != 0;
}

static Status tested_rows(Arena *arena, const Subject *subject, Rows *tested) {
    int32_t *rows = NULL;
    NEW_UNSET(arena, rows, subject->dataset.row_count);
    *tested = (Rows){.rows = rows};
    for (size_t row = 0; row < subject->dataset.row_count; row++) {
        if (subject->is_tested[row]) {
            rows[tested->count++] = (int32_t)row;
        }
    }
    return ASSAY_OK;
}

static Status pooled_outcomes(Context *context, const Subject *subject, size_t learner,
                              Outcomes *outcomes) {
    const Record *record = &subject->records[learner];
    const size_t width = target_width(&subject->dataset.target);
    Rows tested;
    TRY(tested_rows(context->arena, subject, &tested));
    double *outputs = NULL;
    NEW_UNSET(context->arena, outputs, tested.count * width);
    for (size_t i = 0; i < tested.count; i++) {
        memcpy(outputs + i * width, record->pooled_outputs + (size_t)tested.rows[i] * width,
               width * sizeof *outputs);
    }
    TRY(trial_outcomes(context, &record->entrant, tested, outputs, outcomes));
    outcomes->model.optimistic = is_optimistic(subject, learner);
    if (subject->dataset.groups != NULL) {
        Column *clusters = NULL;
        NEW(context->arena, clusters, 1);
        TRY(column_select(context->arena, subject->dataset.groups, tested.rows, tested.count,
                          clusters));
        TRY(levels_drop_unused(context->arena, clusters, tested.count));
        outcomes->clusters = clusters;
    }
    return ASSAY_OK;
}

static Estimate estimate_from_splits(Context *context, const Subject *subject, size_t learner,
                                     size_t metric, Scale scale) {
    const size_t count = subject_split_count(subject);
    const double *values = subject_values(subject, learner, metric);
    const char *reason = NULL;
    size_t undefined = 0;
    for (size_t split = 0; split < count; split++) {
        if (isnan(values[split])) {
            reason = subject->records[learner].reasons[metric * count + split];
            undefined++;
        }
    }
    Estimate estimate =
        estimate_over_splits(values, &subject->splits.resampling, scale, context->level);
    if (undefined > 0) {
        add_note(context, "undefined-metric",
                 "On %s, %s's %s is undefined in %zu of %zu splits (%s). They are left out, which "
                 "can bias its mean; larger test parts would help.",
                 subject->dataset.name, subject->records[learner].entrant.learner->text, scale.name,
                 undefined, count, reason);
        estimate.reason = undefined == count ? reason : estimate.reason;
    }
    return estimate;
}

static Estimate chosen_estimator(const BootstrapEstimates *estimates, Combination combination) {
    if (combination == COMBINE_OUT_OF_BAG) {
        return estimates->out_of_bag;
    }
    return combination == COMBINE_632 ? estimates->point_632 : estimates->point_632_plus;
}

Status experiment_finding(Context *context, const Experiment *experiment, const Subject *subject,
                          size_t learner, const IntervalOptions *options, Finding *finding) {
    const MetricList metrics = experiment->metrics;
    const Record *record = &subject->records[learner];
    *finding = (Finding){0};
    NEW(context->arena, finding->estimates, metrics.count);
    if (subject_pools(subject)) {
        const ArenaMark mark = arena_mark(context->arena);
        Outcomes outcomes;
        TRY(pooled_outcomes(context, subject, learner, &outcomes));
        TRY(estimate_on_rows(context, &outcomes, metrics, options, finding->estimates));
        arena_rewind(context->arena, mark);
        return ASSAY_OK;
    }
    if (subject_is_bootstrapped(subject)) {
        NEW(context->arena, finding->bootstrap, metrics.count);
    }
    for (size_t metric = 0; metric < metrics.count; metric++) {
        const Scale scale = metric_scale(metrics.items[metric]);
        Estimate estimate = estimate_from_splits(context, subject, learner, metric, scale);
        if (finding->bootstrap != NULL) {
            finding->bootstrap[metric] = bootstrap_632(estimate, record->training_values[metric],
                                                       record->no_information[metric], scale);
            estimate = chosen_estimator(&finding->bootstrap[metric], subject->splits.combination);
        }
        finding->estimates[metric] = estimate;
    }
    return ASSAY_OK;
}

Status experiment_predictions(Context *context, const Experiment *experiment,
                              const Subject *subject, Predictions *predictions) {
    ModelOutputs *models = NULL;
    NEW(context->arena, models, experiment->learner_count);
    Outcomes outcomes = {0};
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        TRY(pooled_outcomes(context, subject, learner, &outcomes));
        models[learner] = outcomes.model;
    }
    *predictions = (Predictions){.name = subject->dataset.name,
                                 .row_count = outcomes.count,
                                 .actual = outcomes.actual,
                                 .weights = outcomes.weights,
                                 .clusters = outcomes.clusters,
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
        optimistic[learner] = is_optimistic(&experiment->subjects[0], learner);
    }
    scores->model_count = experiment->learner_count;
    scores->models = names;
    scores->optimistic = optimistic;
    return ASSAY_OK;
}

static Status name_datasets(Arena *arena, const Experiment *experiment, Scores *scores) {
    const char **names = NULL;
    Resampling *resampling = NULL;
    NEW(arena, names, experiment->subject_count);
    NEW(arena, resampling, experiment->subject_count);
    bool any_pools = false;
    for (size_t i = 0; i < experiment->subject_count; i++) {
        const Subject *subject = &experiment->subjects[i];
        names[i] = subject->dataset.name;
        resampling[i] = subject->splits.resampling;
        any_pools |= subject_pools(subject);
        if (!subject_pools(subject) && subject_split_count(subject) > scores->repeat_count) {
            scores->repeat_count = subject_split_count(subject);
        }
    }
    scores->name = "the data sets";
    scores->task_kind = TASK_DATASET;
    scores->task_count = experiment->subject_count;
    scores->tasks = names;
    scores->resampling = any_pools ? NULL : resampling;
    return ASSAY_OK;
}

static Status gather_values(Arena *arena, const Experiment *experiment, const Finding *findings,
                            Scores *scores) {
    const size_t count = scores->model_count * scores->task_count * scores->repeat_count;
    const size_t room = count / scores->model_count / experiment->subject_count;
    double *values = NULL;
    NEW_UNSET(arena, values, count);
    scores->values = values;
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        for (size_t i = 0; i < experiment->subject_count; i++, values += room) {
            const Subject *subject = &experiment->subjects[i];
            const double *own = subject_values(subject, learner, 0);
            for (size_t split = 0; split < room; split++) {
                const bool has_value =
                    !subject_pools(subject) && split < subject_split_count(subject);
                values[split] = has_value ? own[split] : NAN;
            }
            if (subject_pools(subject)) {
                values[0] = findings[i * experiment->learner_count + learner].estimates[0].value;
            }
        }
    }
    return ASSAY_OK;
}

static Status find_chance(Context *context, const Experiment *experiment, Scores *scores) {
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        if (experiment->learners[learner].entry == catalog_lookup(&learner_catalog, "baseline")) {
            Scores means;
            TRY(scores_task_means(context, scores, &means));
            scores->chance = moments_of(scores_at(&means, learner, 0), means.task_count).mean;
        }
    }
    return ASSAY_OK;
}

Status experiment_scores(Context *context, const Experiment *experiment, const Finding *findings,
                         Scores *scores) {
    const Subject *first = &experiment->subjects[0];
    *scores = (Scores){.name = first->dataset.name,
                       .scale = metric_scale(experiment->metrics.items[0]),
                       .chance = NAN,
                       .task_kind = TASK_FOLD,
                       .task_count = subject_split_count(first),
                       .repeat_count = 1,
                       .resampling = &first->splits.resampling};
    TRY(name_models(context->arena, experiment, scores));
    if (experiment->subject_count > 1) {
        TRY(name_datasets(context->arena, experiment, scores));
    }
    TRY(gather_values(context->arena, experiment, findings, scores));
    return find_chance(context, experiment, scores);
}

static void format_scores(const Experiment *experiment, const Subject *subject, size_t learner,
                          Buffer *lines) {
    for (size_t split = 0; split < subject_split_count(subject); split++) {
        const SplitSummary *summary = &subject->summaries[split];
        buffer_add_csv_field(lines, subject->dataset.name);
        csv_next_text(lines, experiment->learners[learner].text);
        buffer_format(lines, ",%zu,%zu,%zu,%zu", summary->repeat, summary->fold,
                      summary->training_rows, summary->test_rows);
        for (size_t metric = 0; metric < experiment->metrics.count; metric++) {
            csv_next_number(lines, subject_values(subject, learner, metric)[split]);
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
    for (size_t subject = 0; subject < experiment->subject_count; subject++) {
        for (size_t learner = 0; learner < experiment->learner_count; learner++) {
            format_scores(experiment, &experiment->subjects[subject], learner, &lines);
            TRY(output_write_buffer(context, file, &lines));
            lines.length = 0;
        }
    }
    return ASSAY_OK;
}
