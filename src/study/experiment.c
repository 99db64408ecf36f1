/* Running an experiment's trials in parallel. */
#include "study/experiment.h"

#include <string.h>

#include "base/parallel.h"

/* Saved predictions wait in memory until their batch ends, so that they can be written in order. */
enum { SAVED_TRIALS_PER_THREAD = 16 };

/* A trial's place. The split after the last stands for the trial on the training rows. */
typedef struct Cell {
    Subject *subject;
    size_t learner;
    size_t split;
} Cell;

typedef struct SavedText {
    Arena arena;
    Buffer buffer;
} SavedText;

typedef struct Batch {
    const Experiment *experiment;
    const size_t *subject_ends; /* the number of cells up to and including each subject's */
    size_t first_cell;
    SavedText *texts; /* by cell of the batch; NULL unless predictions are saved */
} Batch;

static size_t cells_per_learner(const Subject *subject) {
    return subject_split_count(subject) + 1;
}

static Cell cell_at(const Batch *batch, size_t index) {
    size_t subject = 0;
    for (size_t last = batch->experiment->subject_count - 1; subject < last;) {
        const size_t middle = (subject + last) / 2;
        if (index < batch->subject_ends[middle]) {
            last = middle;
        } else {
            subject = middle + 1;
        }
    }
    Subject *found = &batch->experiment->subjects[subject];
    const size_t within = index - (subject == 0 ? 0 : batch->subject_ends[subject - 1]);
    return (Cell){found, within / cells_per_learner(found), within % cells_per_learner(found)};
}

/* The apparent error: that of a model trained on all rows or, for a lone split, on its own. */
static Status measure_training(Context *context, MetricList metrics, Cell cell) {
    const Subject *subject = cell.subject;
    const Record *record = &subject->records[cell.learner];
    Split split = {0};
    if (subject_split_count(subject) == 1 && subject_pools(subject)) {
        TRY(splits_get(context->arena, &subject->splits, 0, &split));
    } else {
        TRY(first_rows(context->arena, subject->dataset.row_count, &split.training));
    }
    const double *outputs = NULL;
    TRY(trial_predict(context, &record->entrant, split.training, split.training, 0, &outputs));
    Outcomes outcomes;
    TRY(trial_outcomes(context, &record->entrant, split.training, outputs, &outcomes));
    Estimate *values = NULL;
    NEW(context->arena, values, metrics.count);
    TRY(metrics_measure(context, &outcomes, metrics, values));
    for (size_t metric = 0; metric < metrics.count; metric++) {
        record->training_values[metric] = values[metric].value;
        if (subject_is_bootstrapped(subject)) {
            TRY(metric_no_information(context, &outcomes, metrics.items[metric],
                                      &record->no_information[metric]));
        }
    }
    return ASSAY_OK;
}

static void describe_split(Subject *subject, size_t index, const Split *split) {
    size_t distinct = 0;
    for (size_t i = 0; i < split->training.count; i++) {
        distinct += i == 0 || split->training.rows[i] != split->training.rows[i - 1];
    }
    subject->summaries[index] = (SplitSummary){.repeat = split->repeat,
                                               .fold = split->fold,
                                               .training_rows = distinct,
                                               .test_rows = split->test.count};
    for (size_t i = 0; subject_pools(subject) && i < split->test.count; i++) {
        subject->is_tested[split->test.rows[i]] = true;
    }
}

static void pool_outputs(const Record *record, Rows test, const double *outputs) {
    const size_t width = target_width(&record->entrant.dataset->target);
    for (size_t i = 0; i < test.count; i++) {
        memcpy(record->pooled_outputs + (size_t)test.rows[i] * width, outputs + i * width,
               width * sizeof *outputs);
    }
}

static Status test_split(Context *context, const Experiment *experiment, Cell cell,
                         SavedText *text) {
    const Record *record = &cell.subject->records[cell.learner];
    Split split;
    TRY(splits_get(context->arena, &cell.subject->splits, cell.split, &split));
    if (cell.learner == 0) {
        describe_split(cell.subject, cell.split, &split);
    }
    const double *outputs = NULL;
    TRY(trial_predict(context, &record->entrant, split.training, split.test, cell.split, &outputs));
    Outcomes outcomes;
    TRY(trial_outcomes(context, &record->entrant, split.test, outputs, &outcomes));
    if (subject_pools(cell.subject)) {
        pool_outputs(record, split.test, outputs);
    }
    if (!subject_pools(cell.subject) || experiment->needs_split_values) {
        TRY(split_values_measure(context, &outcomes, experiment->metrics, cell.split,
                                 record->splits));
    }
    if (text != NULL) {
        TRY(prediction_file_format(context, experiment->prediction_file, &cell.subject->dataset,
                                   &split, &outcomes, &text->buffer));
    }
    return ASSAY_OK;
}

static Status run_cell(Context *context, void *shared, size_t index) {
    const Batch *batch = shared;
    const Cell cell = cell_at(batch, batch->first_cell + index);
    if (cell.split == subject_split_count(cell.subject)) {
        TRY(measure_training(context, batch->experiment->metrics, cell));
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

static Status open_record(Context *context, Subject *subject, const Spec *learner,
                          const Experiment *experiment, Record *record) {
    const size_t metric_count = experiment->metrics.count;
    TRY(entrant_open(context, &subject->dataset, learner, experiment->tuning, &record->entrant));
    TRY(split_values_open(context->arena, metric_count, subject_split_count(subject),
                          &record->splits));
    NEW(context->arena, record->training_values, metric_count);
    NEW(context->arena, record->no_information, metric_count);
    if (subject_pools(subject)) {
        NEW(context->arena, record->pooled_outputs,
            subject->dataset.row_count * target_width(&subject->dataset.target));
    }
    return ASSAY_OK;
}

static Status open_subject(Context *context, const Experiment *experiment, Subject *subject) {
    NEW(context->arena, subject->summaries, subject_split_count(subject));
    NEW(context->arena, subject->is_tested, subject->dataset.row_count);
    NEW(context->arena, subject->records, experiment->learner_count);
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        TRY(open_record(context, subject, &experiment->learners[learner], experiment,
                        &subject->records[learner]));
    }
    return ASSAY_OK;
}

Status experiment_run(Context *context, Experiment *experiment) {
    size_t *subject_ends = NULL;
    NEW(context->arena, subject_ends, experiment->subject_count);
    size_t cell_count = 0;
    for (size_t i = 0; i < experiment->subject_count; i++) {
        TRY(open_subject(context, experiment, &experiment->subjects[i]));
        cell_count += experiment->learner_count * cells_per_learner(&experiment->subjects[i]);
        subject_ends[i] = cell_count;
    }
    progress_begin(context, "training", cell_count);
    Batch batch = {.experiment = experiment, .subject_ends = subject_ends};
    if (experiment->prediction_file != NULL) {
        return run_and_save(context, batch, cell_count);
    }
    return parallel_for(context, cell_count, run_cell, &batch);
}
