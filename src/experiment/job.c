/* Doing one job of an experiment. */
#include "experiment/job.h"

#include "experiment/nested.h"
#include "experiment/optimism.h"
#include "metric/evaluator.h"

#include <math.h>
#include <string.h>

/* The apparent error is that of a model trained on all rows or, for a lone split, on its own. */
static Status resubstitution_split(Arena *arena, const DatasetRun *run, Split *split) {
    *split = (Split){0};
    if (run_split_count(run) == 1 && run_pools(run)) {
        TRY(splits_get(arena, &run->splits, 0, split));
    } else {
        TRY(first_rows(arena, run->dataset.row_count, &split->training));
    }
    split->test = split->training;
    return ASSAY_OK;
}

Status job_recheck(Context *context, const DatasetRun *run, const Record *record, size_t number) {
    if (number >= record->cache->recheck_count) {
        return ASSAY_OK;
    }
    const size_t slot = record->cache->recheck_slots[number];
    const bool is_training = slot == run_split_count(run);
    Split split;
    TRY(is_training ? resubstitution_split(context->arena, run, &split)
                    : splits_get(context->arena, &run->splits, slot, &split));
    return learner_cache_recheck(context, record->cache, &record->learner, slot, &split,
                                 is_training ? 0 : slot);
}

static Status resubstitute(Context *context, Job job) {
    const DatasetRun *run = job.run;
    Record *record = job.record;
    const PreparedLearner learner = among_siblings(&record->learner, job.siblings);
    Split split;
    TRY(resubstitution_split(context->arena, run, &split));
    Trial trial;
    TRY(learner_cache_trial(context, record->cache, &learner, run_split_count(run), &split, 0,
                            &trial));
    record->whole_complexity = trial.complexity;
    record->whole_choice = trial.choice;
    ModelPredictions predictions;
    TRY(trial_predictions(context, &record->learner, split.test, trial.outputs, &predictions));
    TRY(trial_check_predictions(context, &record->learner, &predictions, record->metrics));
    Estimate *values = NULL;
    NEW(context->arena, values, record->metrics.count);
    TRY(metrics_measure(context, &predictions, record->metrics, values));
    for (size_t metric = 0; metric < record->metrics.count; metric++) {
        record->apparent_values[metric] = values[metric].value;
        if (run_is_bootstrapped(run)) {
            TRY(metric_no_information(context, &predictions, record->metrics.items[metric],
                                      &record->no_information[metric]));
        }
    }
    return ASSAY_OK;
}

static Status take_shortcut(Context *context, Job job) {
    const Record *record = job.record;
    const PreparedLearner learner = among_siblings(&record->learner, job.siblings);
    Rows rows;
    TRY(first_rows(context->arena, job.run->dataset.row_count, &rows));
    return learner_cache_shortcut(context, record->cache, &learner, rows, record->pooled_outputs,
                                  record->is_done);
}

/* A split's result, however it was come by. */
typedef struct SplitTrial {
    Split split; /* its training rows may be absent */
    size_t distinct_training_rows;
    Trial trial;
} SplitTrial;

static Status draw_split(Context *context, Job job, SplitTrial *tested) {
    *tested = (SplitTrial){0};
    TRY(splits_get(context->arena, &job.run->splits, job.split, &tested->split));
    tested->distinct_training_rows = rows_distinct_count(tested->split.training);
    return ASSAY_OK;
}

static Status compute_trial(Context *context, Job job, SplitTrial *tested) {
    TRY(draw_split(context, job, tested));
    const PreparedLearner learner = among_siblings(&job.record->learner, job.siblings);
    if (run_measures_optimism(job.run)) {
        return optimism_trial(context, job.record, &learner, job.split, &tested->split,
                              &tested->trial);
    }
    return learner_cache_trial(context, job.record->cache, &learner, job.split, &tested->split,
                               job.split, &tested->trial);
}

/* It takes constant time, where listing the training rows would not. No model was fitted, so that
 * of all the rows stands in for its complexity. */
static Status recall_shortcut(Arena *arena, Job job, SplitTrial *tested) {
    const Dataset *dataset = &job.run->dataset;
    int32_t *row = NULL;
    NEW(arena, row, 1);
    *row = (int32_t)job.split;
    *tested = (SplitTrial){.split = {.fold = job.split, .test = {row, 1}},
                           .distinct_training_rows = dataset->row_count - 1,
                           .trial = {.outputs = job.record->pooled_outputs +
                                                job.split * target_width(&dataset->target),
                                     .complexity = job.record->whole_complexity}};
    return ASSAY_OK;
}

static void describe_split(DatasetRun *run, size_t index, const SplitTrial *tested) {
    const Split *split = &tested->split;
    run->summaries[index] = (SplitSummary){.repeat = split->repeat,
                                           .fold = split->fold,
                                           .training_rows = tested->distinct_training_rows,
                                           .test_rows = split->test.count};
    for (size_t i = 0; run_pools(run) && i < split->test.count; i++) {
        run->is_tested[split->test.rows[i]] = true;
    }
}

static void pool_outputs(const Record *record, Rows test, const double *outputs) {
    const size_t width = target_width(&record->learner.dataset->target);
    for (size_t i = 0; i < test.count; i++) {
        memmove(record->pooled_outputs + (size_t)test.rows[i] * width, outputs + i * width,
                width * sizeof *outputs);
    }
}

static Status record_trial(Context *context, const Experiment *experiment, Job job,
                           const SplitTrial *tested, Buffer *lines) {
    const Record *record = job.record;
    const Trial *trial = &tested->trial;
    const bool is_learner = job_learner(job) < experiment->learner_count;
    if (record == job.run->records) {
        describe_split(job.run, job.split, tested);
    }
    if (is_learner) {
        record->complexities[job.split] = trial->complexity;
    }
    if (record->choices != NULL) {
        record->choices[job.split] = trial->choice;
    }
    ModelPredictions predictions;
    TRY(trial_predictions(context, &record->learner, tested->split.test, trial->outputs,
                          &predictions));
    TRY(trial_check_predictions(context, &record->learner, &predictions, record->metrics));
    if (run_pools(job.run)) {
        pool_outputs(record, tested->split.test, trial->outputs);
    }
    if (job.run->nested != NULL) {
        TRY(nested_measure(context, job.run->nested, record, &tested->split, trial->outputs));
    } else if (!run_pools(job.run) || experiment->needs_split_values || run_is_own_refit(job.run)) {
        TRY(split_values_measure(context, &predictions, record->metrics, job.split,
                                 record->splits));
    }
    if (record->fold_outputs != NULL) {
        TRY(kept_trial_copy(experiment->fold_memory, target_width(&job.run->dataset.target),
                            (KeptTrial){tested->split.test, trial->outputs},
                            &record->fold_outputs[job.split]));
    }
    if (experiment->kept_predictions != NULL && is_learner) {
        const size_t first = (size_t)(job.run - experiment->runs) * experiment->learner_count;
        TRY(kept_predictions_add(experiment->kept_predictions, first + job_learner(job), job.split,
                                 tested->split.test, trial->outputs));
    }
    if (lines != NULL && is_learner) {
        TRY(prediction_file_format(context, experiment->prediction_file, &job.run->dataset,
                                   &tested->split, &predictions, lines));
    }
    return ASSAY_OK;
}

static Status test_split(Context *context, const Experiment *experiment, Job job, Buffer *lines) {
    const bool is_done = job.record->is_done != NULL && job.record->is_done[job.split];
    SplitTrial tested;
    TRY(is_done ? recall_shortcut(context->arena, job, &tested)
                : compute_trial(context, job, &tested));
    return record_trial(context, experiment, job, &tested, lines);
}

/* Another shard's. A failure of another learner on this split is still told by repeat and fold. */
static void pass_over_split(Job job) {
    const size_t folds = job.run->splits.resampling.folds;
    if (job.record == job.run->records) {
        job.run->summaries[job.split] =
            (SplitSummary){.repeat = job.split / folds, .fold = job.split % folds};
    }
}

Status job_perform(Context *context, const Experiment *experiment, Job job, Buffer *lines) {
    const LearnerCache *cache = job.record->cache;
    if (job.work == WORK_RESUBSTITUTION) {
        return learner_cache_owns(cache, run_split_count(job.run)) ? resubstitute(context, job)
                                                                   : ASSAY_OK;
    }
    if (job.work == WORK_SHORTCUT) {
        return take_shortcut(context, job);
    }
    if (!learner_cache_owns(cache, job.split)) {
        pass_over_split(job);
        return ASSAY_OK;
    }
    return test_split(context, experiment, job, lines);
}

Status job_leave_blank(Context *context, Job job) {
    Record *record = job.record;
    if (job.work != WORK_SPLIT) {
        for (size_t metric = 0; metric < record->metrics.count; metric++) {
            record->apparent_values[metric] = record->no_information[metric] = NAN;
        }
        return ASSAY_OK;
    }
    record->complexities[job.split] = complexity_of_parameters(NAN);
    if (record == job.run->records) {
        SplitTrial tested;
        TRY(draw_split(context, job, &tested));
        describe_split(job.run, job.split, &tested);
    }
    return ASSAY_OK;
}
