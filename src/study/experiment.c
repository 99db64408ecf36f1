/* Running an experiment's trials in parallel. */
#include "study/experiment.h"

#include <string.h>

#include "base/parallel.h"

/* Saved predictions wait in memory until their batch ends, so that they can be written in order. */
enum { SAVED_TRIALS_PER_THREAD = 16 };

typedef enum Work { WORK_SPLIT, WORK_TRAINING_FIGURE, WORK_SHORTCUT } Work;

/* One task. */
typedef struct Cell {
    Work work;
    Subject *subject;
    Record *record;
    size_t split;
} Cell;

/* Tasks on all the rows are the longest, so they come first; then each record's splits. */
typedef struct Schedule {
    Cell *long_cells;
    size_t long_count;
    size_t long_capacity;
    bool has_shortcut;
    size_t *subject_ends; /* the number of splits' cells up to and including each subject's */
} Schedule;

typedef struct SavedText {
    Arena arena;
    Buffer buffer;
} SavedText;

typedef struct Batch {
    const Experiment *experiment;
    const Schedule *schedule;
    size_t first_cell;
    SavedText *texts; /* by cell of the batch; NULL unless predictions are saved */
} Batch;

static Cell cell_at(const Batch *batch, size_t index) {
    const Schedule *schedule = batch->schedule;
    if (index < schedule->long_count) {
        return schedule->long_cells[index];
    }
    index -= schedule->long_count;
    size_t subject = 0;
    for (size_t last = batch->experiment->subject_count - 1; subject < last;) {
        const size_t middle = (subject + last) / 2;
        if (index < schedule->subject_ends[middle]) {
            last = middle;
        } else {
            subject = middle + 1;
        }
    }
    Subject *found = &batch->experiment->subjects[subject];
    const size_t within = index - (subject == 0 ? 0 : schedule->subject_ends[subject - 1]);
    const size_t splits = subject_split_count(found);
    return (Cell){WORK_SPLIT, found, &found->records[within / splits], within % splits};
}

/* The apparent error: that of a model trained on all rows or, for a lone split, on its own. */
static Status measure_training(Context *context, const Subject *subject, Record *record) {
    Split split = {0};
    if (subject_split_count(subject) == 1 && subject_pools(subject)) {
        TRY(splits_get(context->arena, &subject->splits, 0, &split));
    } else {
        TRY(first_rows(context->arena, subject->dataset.row_count, &split.training));
    }
    split.test = split.training;
    Trial trial;
    TRY(trial_run(context, &record->entrant, &split, 0, &trial));
    record->whole_complexity = trial.complexity;
    record->whole_choice = trial.choice;
    Outcomes outcomes;
    TRY(trial_outcomes(context, &record->entrant, split.test, trial.outputs, &outcomes));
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
    return trial_shortcut(context, &record->entrant, rows, record->pooled_outputs, record->is_done);
}

/* A split's result, however it was come by. */
typedef struct Tested {
    Split split; /* its training rows may be absent */
    size_t distinct_training_rows;
    Trial trial;
} Tested;

static Status compute_trial(Context *context, Cell cell, Tested *tested) {
    *tested = (Tested){0};
    TRY(splits_get(context->arena, &cell.subject->splits, cell.split, &tested->split));
    const Rows training = tested->split.training;
    for (size_t i = 0; i < training.count; i++) {
        tested->distinct_training_rows += i == 0 || training.rows[i] != training.rows[i - 1];
    }
    return trial_run(context, &cell.record->entrant, &tested->split, cell.split, &tested->trial);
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
                           const Tested *tested, SavedText *text) {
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
    if (subject_pools(cell.subject)) {
        pool_outputs(record, tested->split.test, trial->outputs);
    }
    if (!subject_pools(cell.subject) || experiment->needs_split_values) {
        TRY(split_values_measure(context, &outcomes, record->metrics, cell.split, record->splits));
    }
    if (text != NULL && is_learner) {
        TRY(prediction_file_format(context, experiment->prediction_file, &cell.subject->dataset,
                                   &tested->split, &outcomes, &text->buffer));
    }
    return ASSAY_OK;
}

static Status test_split(Context *context, const Experiment *experiment, Cell cell,
                         SavedText *text) {
    const bool is_done = cell.record->is_done != NULL && cell.record->is_done[cell.split];
    Tested tested;
    TRY(is_done ? recall_shortcut(context->arena, cell, &tested)
                : compute_trial(context, cell, &tested));
    return record_trial(context, experiment, cell, &tested, text);
}

static Status run_cell(Context *context, void *shared, size_t index) {
    const Batch *batch = shared;
    const Cell cell = cell_at(batch, batch->first_cell + index);
    if (cell.work == WORK_TRAINING_FIGURE) {
        TRY(measure_training(context, cell.subject, cell.record));
    } else if (cell.work == WORK_SHORTCUT) {
        TRY(take_shortcut(context, cell.subject, cell.record));
    } else {
        SavedText *text = batch->texts == NULL ? NULL : &batch->texts[index];
        TRY(test_split(context, batch->experiment, cell, text));
    }
    progress_advance(context, 1);
    return ASSAY_OK;
}

static Status run_and_save_batch(Context *context, Batch *batch, size_t count) {
    for (size_t i = 0; i < count; i++) {
        batch->texts[i].buffer = (Buffer){.arena = &batch->texts[i].arena};
    }
    Status status = parallel_for(context, count, run_cell, batch);
    for (size_t i = 0; i < count; i++) {
        if (status == ASSAY_OK) {
            status = output_write_buffer(context, &batch->experiment->prediction_file->output,
                                         &batch->texts[i].buffer);
        }
        arena_free(&batch->texts[i].arena);
    }
    return status;
}

static Status run_and_save(Context *context, Batch batch, size_t cell_count) {
    const Experiment *experiment = batch.experiment;
    for (size_t i = 0; i < experiment->subject_count; i++) {
        TRY(prediction_file_expect(experiment->prediction_file, &experiment->subjects[i].dataset));
    }
    TRY(prediction_file_begin(context, experiment->prediction_file));
    const size_t most = SAVED_TRIALS_PER_THREAD * context->threads;
    NEW(context->arena, batch.texts, most);
    for (; batch.first_cell < cell_count; batch.first_cell += most) {
        const size_t left = cell_count - batch.first_cell;
        TRY(run_and_save_batch(context, &batch, left < most ? left : most));
    }
    return ASSAY_OK;
}

static Status open_record(Arena *arena, const Subject *subject, MetricList metrics,
                          Record *record) {
    const Dataset *dataset = &subject->dataset;
    record->metrics = metrics;
    TRY(split_values_open(arena, metrics.count, subject_split_count(subject), &record->splits));
    NEW(arena, record->training_values, metrics.count);
    NEW(arena, record->no_information, metrics.count);
    if (subject_pools(subject)) {
        NEW(arena, record->pooled_outputs, dataset->row_count * target_width(&dataset->target));
    }
    if (trial_has_shortcut(&record->entrant, &subject->splits, dataset->row_count)) {
        NEW(arena, record->is_done, dataset->row_count);
    }
    return ASSAY_OK;
}

static Status open_grid(Arena *arena, Subject *subject, Record *record) {
    NEW(arena, record->choices, subject_split_count(subject));
    record->settings = &subject->records[subject->record_count];
    for (size_t i = 0; i < record->entrant.learner->grid->count; i++) {
        Record *setting = &subject->records[subject->record_count++];
        setting->entrant = record->entrant.candidates[i];
        TRY(open_record(arena, subject, (MetricList){record->metrics.items, 1}, setting));
    }
    return ASSAY_OK;
}

static Status open_subject(Context *context, const Experiment *experiment, Subject *subject) {
    size_t record_count = experiment->learner_count;
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        const SpecGrid *grid = experiment->learners[learner].grid;
        record_count += grid == NULL ? 0 : grid->count;
    }
    NEW(context->arena, subject->summaries, subject_split_count(subject));
    NEW(context->arena, subject->is_tested, subject->dataset.row_count);
    NEW(context->arena, subject->records, record_count);
    subject->record_count = experiment->learner_count;
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        const Spec *spec = &experiment->learners[learner];
        Record *record = &subject->records[learner];
        TRY(entrant_open(context, &subject->dataset, spec, experiment->tuning, &record->entrant));
        TRY(open_record(context->arena, subject, experiment->metrics, record));
        NEW(context->arena, record->complexities, subject_split_count(subject));
        if (spec->grid != NULL) {
            TRY(open_grid(context->arena, subject, record));
        }
    }
    return ASSAY_OK;
}

/* A grid's settings need a training figure only for the .632 estimators. */
static Status schedule_long_cells(Arena *arena, const Experiment *experiment, Subject *subject,
                                  Schedule *schedule) {
    RESERVE(arena, schedule->long_cells, schedule->long_capacity,
            schedule->long_count + 2 * subject->record_count);
    for (size_t i = 0; i < subject->record_count; i++) {
        Record *record = &subject->records[i];
        if (record->is_done != NULL) {
            schedule->long_cells[schedule->long_count++] =
                (Cell){WORK_SHORTCUT, subject, record, 0};
            schedule->has_shortcut = true;
        }
        if (i < experiment->learner_count || subject_is_bootstrapped(subject)) {
            schedule->long_cells[schedule->long_count++] =
                (Cell){WORK_TRAINING_FIGURE, subject, record, 0};
        }
    }
    return ASSAY_OK;
}

Status experiment_run(Context *context, Experiment *experiment) {
    Schedule schedule = {0};
    NEW(context->arena, schedule.subject_ends, experiment->subject_count);
    size_t split_cells = 0;
    for (size_t i = 0; i < experiment->subject_count; i++) {
        Subject *subject = &experiment->subjects[i];
        TRY(open_subject(context, experiment, subject));
        TRY(schedule_long_cells(context->arena, experiment, subject, &schedule));
        split_cells += subject->record_count * subject_split_count(subject);
        schedule.subject_ends[i] = split_cells;
    }
    const size_t cell_count = schedule.long_count + split_cells;
    progress_begin(context, "training", cell_count);
    Batch batch = {.experiment = experiment, .schedule = &schedule};
    if (schedule.has_shortcut) { /* the splits' cells read what these leave */
        TRY(parallel_for(context, schedule.long_count, run_cell, &batch));
        batch.first_cell = schedule.long_count;
    }
    if (experiment->prediction_file != NULL) {
        return run_and_save(context, batch, cell_count);
    }
    return parallel_for(context, cell_count - batch.first_cell, run_cell, &batch);
}
