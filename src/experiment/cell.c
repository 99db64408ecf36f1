/* Doing one task of an experiment. */
#include "experiment/cell.h"

#include <math.h>
#include <string.h>

/* The apparent error is that of a model trained on all rows or, for a lone split, on its own. */
static Status training_figure_split(Arena *arena, const DatasetRun *run, Split *split) {
    *split = (Split){0};
    if (run_split_count(run) == 1 && run_pools(run)) {
        TRY(splits_get(arena, &run->splits, 0, split));
    } else {
        TRY(first_rows(arena, run->dataset.row_count, &split->training));
    }
    split->test = split->training;
    return ASSAY_OK;
}

Status cell_recheck(Context *context, const DatasetRun *run, const Record *record) {
    const size_t slot = record->cache->recheck_slot;
    if (slot == NO_SLOT) {
        return ASSAY_OK;
    }
    const bool is_training = slot == run_split_count(run);
    Split split;
    TRY(is_training ? training_figure_split(context->arena, run, &split)
                    : splits_get(context->arena, &run->splits, slot, &split));
    return learner_cache_recheck(context, record->cache, &record->learner, &split,
                                 is_training ? 0 : slot);
}

static Status measure_training(Context *context, const DatasetRun *run, Record *record) {
    Split split;
    TRY(training_figure_split(context->arena, run, &split));
    Trial trial;
    TRY(learner_cache_trial(context, record->cache, &record->learner, run_split_count(run), &split,
                            0, &trial));
    record->whole_complexity = trial.complexity;
    record->whole_choice = trial.choice;
    ModelPredictions predictions;
    TRY(trial_predictions(context, &record->learner, split.test, trial.outputs, &predictions));
    TRY(trial_check_predictions(context, &record->learner, &predictions, record->metrics));
    Estimate *values = NULL;
    NEW(context->arena, values, record->metrics.count);
    TRY(metrics_measure(context, &predictions, record->metrics, values));
    for (size_t metric = 0; metric < record->metrics.count; metric++) {
        record->training_values[metric] = values[metric].value;
        if (run_is_bootstrapped(run)) {
            TRY(metric_no_information(context, &predictions, record->metrics.items[metric],
                                      &record->no_information[metric]));
        }
    }
    return ASSAY_OK;
}

static Status take_shortcut(Context *context, const DatasetRun *run, const Record *record) {
    Rows rows;
    TRY(first_rows(context->arena, run->dataset.row_count, &rows));
    return learner_cache_shortcut(context, record->cache, &record->learner, rows,
                                  record->pooled_outputs, record->is_done);
}

/* A split's result, however it was come by. */
typedef struct Tested {
    Split split; /* its training rows may be absent */
    size_t distinct_training_rows;
    Trial trial;
} Tested;

static Status draw_split(Context *context, Cell cell, Tested *tested) {
    *tested = (Tested){0};
    TRY(splits_get(context->arena, &cell.run->splits, cell.split, &tested->split));
    tested->distinct_training_rows = rows_distinct_count(tested->split.training);
    return ASSAY_OK;
}

static Status compute_trial(Context *context, Cell cell, Tested *tested) {
    TRY(draw_split(context, cell, tested));
    return learner_cache_trial(context, cell.record->cache, &cell.record->learner, cell.split,
                               &tested->split, cell.split, &tested->trial);
}

/* It takes constant time, where listing the training rows would not. No model was fitted, so that
 * of all the rows stands in for its complexity. */
static Status recall_shortcut(Arena *arena, Cell cell, Tested *tested) {
    const Dataset *dataset = &cell.run->dataset;
    int32_t *row = NULL;
    NEW(arena, row, 1);
    *row = (int32_t)cell.split;
    *tested = (Tested){.split = {.fold = cell.split, .test = {row, 1}},
                       .distinct_training_rows = dataset->row_count - 1,
                       .trial = {.outputs = cell.record->pooled_outputs +
                                            cell.split * target_width(&dataset->target),
                                 .complexity = cell.record->whole_complexity}};
    return ASSAY_OK;
}

static void describe_split(DatasetRun *run, size_t index, const Tested *tested) {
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

static Status record_trial(Context *context, const Experiment *experiment, Cell cell,
                           const Tested *tested, Buffer *lines) {
    const Record *record = cell.record;
    const Trial *trial = &tested->trial;
    const bool is_learner = record < cell.run->records + experiment->learner_count;
    if (record == cell.run->records) {
        describe_split(cell.run, cell.split, tested);
    }
    if (is_learner) {
        record->complexities[cell.split] = trial->complexity;
    }
    if (record->choices != NULL) {
        record->choices[cell.split] = trial->choice;
    }
    ModelPredictions predictions;
    TRY(trial_predictions(context, &record->learner, tested->split.test, trial->outputs,
                          &predictions));
    TRY(trial_check_predictions(context, &record->learner, &predictions, record->metrics));
    if (run_pools(cell.run)) {
        pool_outputs(record, tested->split.test, trial->outputs);
    }
    if (!run_pools(cell.run) || experiment->needs_split_values) {
        TRY(split_values_measure(context, &predictions, record->metrics, cell.split,
                                 record->splits));
    }
    if (lines != NULL && is_learner) {
        TRY(prediction_file_format(context, experiment->prediction_file, &cell.run->dataset,
                                   &tested->split, &predictions, lines));
    }
    return ASSAY_OK;
}

static Status test_split(Context *context, const Experiment *experiment, Cell cell, Buffer *lines) {
    const bool is_done = cell.record->is_done != NULL && cell.record->is_done[cell.split];
    Tested tested;
    TRY(is_done ? recall_shortcut(context->arena, cell, &tested)
                : compute_trial(context, cell, &tested));
    return record_trial(context, experiment, cell, &tested, lines);
}

/* Another shard's. A failure of another learner on this split is still told by repeat and fold. */
static void pass_over_split(Cell cell) {
    const size_t folds = cell.run->splits.resampling.folds;
    if (cell.record == cell.run->records) {
        cell.run->summaries[cell.split] =
            (SplitSummary){.repeat = cell.split / folds, .fold = cell.split % folds};
    }
}

Status cell_run(Context *context, const Experiment *experiment, Cell cell, Buffer *lines) {
    const LearnerCache *cache = cell.record->cache;
    if (cell.work == WORK_TRAINING_FIGURE) {
        return learner_cache_owns(cache, run_split_count(cell.run))
                   ? measure_training(context, cell.run, cell.record)
                   : ASSAY_OK;
    }
    if (cell.work == WORK_SHORTCUT) {
        return take_shortcut(context, cell.run, cell.record);
    }
    if (!learner_cache_owns(cache, cell.split)) {
        pass_over_split(cell);
        return ASSAY_OK;
    }
    return test_split(context, experiment, cell, lines);
}

Status cell_leave_blank(Context *context, Cell cell) {
    Record *record = cell.record;
    if (cell.work != WORK_SPLIT) {
        for (size_t metric = 0; metric < record->metrics.count; metric++) {
            record->training_values[metric] = record->no_information[metric] = NAN;
        }
        return ASSAY_OK;
    }
    record->complexities[cell.split] = complexity_of_parameters(NAN);
    if (record == cell.run->records) {
        Tested tested;
        TRY(draw_split(context, cell, &tested));
        describe_split(cell.run, cell.split, &tested);
    }
    return ASSAY_OK;
}
