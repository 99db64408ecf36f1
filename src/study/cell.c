/* Doing one task of an experiment. */
#include "study/cell.h"

#include <math.h>
#include <string.h>

/* The apparent error is that of a model trained on all rows or, for a lone split, on its own. */
static Status training_figure_split(Arena *arena, const Subject *subject, Split *split) {
    *split = (Split){0};
    if (subject_split_count(subject) == 1 && subject_pools(subject)) {
        TRY(splits_get(arena, &subject->splits, 0, split));
    } else {
        TRY(first_rows(arena, subject->dataset.row_count, &split->training));
    }
    split->test = split->training;
    return ASSAY_OK;
}

Status cell_recheck(Context *context, const Subject *subject, const Record *record) {
    const size_t slot = record->shelf->recheck_slot;
    if (slot == NO_SLOT) {
        return ASSAY_OK;
    }
    const bool is_training = slot == subject_split_count(subject);
    Split split;
    TRY(is_training ? training_figure_split(context->arena, subject, &split)
                    : splits_get(context->arena, &subject->splits, slot, &split));
    return shelf_recheck(context, record->shelf, &record->entrant, &split, is_training ? 0 : slot);
}

static Status measure_training(Context *context, const Subject *subject, Record *record) {
    Split split;
    TRY(training_figure_split(context->arena, subject, &split));
    Trial trial;
    TRY(shelf_trial(context, record->shelf, &record->entrant, subject_split_count(subject), &split,
                    0, &trial));
    record->whole_complexity = trial.complexity;
    record->whole_choice = trial.choice;
    Outcomes outcomes;
    TRY(trial_outcomes(context, &record->entrant, split.test, trial.outputs, &outcomes));
    TRY(trial_check_outcomes(context, &record->entrant, &outcomes, record->metrics));
    Estimate *values = NULL;
    NEW(context->arena, values, record->metrics.count);
    TRY(metrics_measure(context, &outcomes, record->metrics, values));
    for (size_t metric = 0; metric < record->metrics.count; metric++) {
        record->training_values[metric] = values[metric].value;
        if (subject_is_bootstrapped(subject)) {
            TRY(metric_no_information(context, &outcomes, record->metrics.items[metric],
                                      &record->no_information[metric]));
        }
    }
    return ASSAY_OK;
}

static Status take_shortcut(Context *context, const Subject *subject, const Record *record) {
    Rows rows;
    TRY(first_rows(context->arena, subject->dataset.row_count, &rows));
    return shelf_shortcut(context, record->shelf, &record->entrant, rows, record->pooled_outputs,
                          record->is_done);
}

/* A split's result, however it was come by. */
typedef struct Tested {
    Split split; /* its training rows may be absent */
    size_t distinct_training_rows;
    Trial trial;
} Tested;

static Status draw_split(Context *context, Cell cell, Tested *tested) {
    *tested = (Tested){0};
    TRY(splits_get(context->arena, &cell.subject->splits, cell.split, &tested->split));
    tested->distinct_training_rows = rows_distinct_count(tested->split.training);
    return ASSAY_OK;
}

static Status compute_trial(Context *context, Cell cell, Tested *tested) {
    TRY(draw_split(context, cell, tested));
    return shelf_trial(context, cell.record->shelf, &cell.record->entrant, cell.split,
                       &tested->split, cell.split, &tested->trial);
}

/* It takes constant time, where listing the training rows would not. No model was fitted, so that
 * of all the rows stands in for its complexity. */
static Status recall_shortcut(Arena *arena, Cell cell, Tested *tested) {
    const Dataset *dataset = &cell.subject->dataset;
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

static void describe_split(Subject *subject, size_t index, const Tested *tested) {
    const Split *split = &tested->split;
    subject->summaries[index] = (SplitSummary){.repeat = split->repeat,
                                               .fold = split->fold,
                                               .training_rows = tested->distinct_training_rows,
                                               .test_rows = split->test.count};
    for (size_t i = 0; subject_pools(subject) && i < split->test.count; i++) {
        subject->is_tested[split->test.rows[i]] = true;
    }
}

static void pool_outputs(const Record *record, Rows test, const double *outputs) {
    const size_t width = target_width(&record->entrant.dataset->target);
    for (size_t i = 0; i < test.count; i++) {
        memmove(record->pooled_outputs + (size_t)test.rows[i] * width, outputs + i * width,
                width * sizeof *outputs);
    }
}

static Status record_trial(Context *context, const Experiment *experiment, Cell cell,
                           const Tested *tested, Buffer *lines) {
    const Record *record = cell.record;
    const Trial *trial = &tested->trial;
    const bool is_learner = record < cell.subject->records + experiment->learner_count;
    if (record == cell.subject->records) {
        describe_split(cell.subject, cell.split, tested);
    }
    if (is_learner) {
        record->complexities[cell.split] = trial->complexity;
    }
    if (record->choices != NULL) {
        record->choices[cell.split] = trial->choice;
    }
    Outcomes outcomes;
    TRY(trial_outcomes(context, &record->entrant, tested->split.test, trial->outputs, &outcomes));
    TRY(trial_check_outcomes(context, &record->entrant, &outcomes, record->metrics));
    if (subject_pools(cell.subject)) {
        pool_outputs(record, tested->split.test, trial->outputs);
    }
    if (!subject_pools(cell.subject) || experiment->needs_split_values) {
        TRY(split_values_measure(context, &outcomes, record->metrics, cell.split, record->splits));
    }
    if (lines != NULL && is_learner) {
        TRY(prediction_file_format(context, experiment->prediction_file, &cell.subject->dataset,
                                   &tested->split, &outcomes, lines));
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
    const size_t folds = cell.subject->splits.resampling.folds;
    if (cell.record == cell.subject->records) {
        cell.subject->summaries[cell.split] =
            (SplitSummary){.repeat = cell.split / folds, .fold = cell.split % folds};
    }
}

Status cell_run(Context *context, const Experiment *experiment, Cell cell, Buffer *lines) {
    const Shelf *shelf = cell.record->shelf;
    if (cell.work == WORK_TRAINING_FIGURE) {
        return shelf_owns(shelf, subject_split_count(cell.subject))
                   ? measure_training(context, cell.subject, cell.record)
                   : ASSAY_OK;
    }
    if (cell.work == WORK_SHORTCUT) {
        return take_shortcut(context, cell.subject, cell.record);
    }
    if (!shelf_owns(shelf, cell.split)) {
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
    if (record == cell.subject->records) {
        Tested tested;
        TRY(draw_split(context, cell, &tested));
        describe_split(cell.subject, cell.split, &tested);
    }
    return ASSAY_OK;
}
