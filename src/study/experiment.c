/* Running an experiment's trials in parallel. */
#include "study/experiment.h"

#include "base/parallel.h"
#include "study/failures.h"

/* Saved predictions wait in memory until their batch ends, so that they can be written in order. */
enum { SAVED_TRIALS_PER_THREAD = 16 };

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

/* A learner that failed on all the rows' splits is compared with none. */
static bool is_wasted(Cell cell) {
    const Subject *halved = cell.subject->halved;
    return halved != NULL && halved->records[cell.record - cell.subject->records].failed_splits > 0;
}

static Status run_cell(Context *context, void *shared, size_t index) {
    const Batch *batch = shared;
    const Cell cell = cell_at(batch, batch->first_cell + index);
    Buffer *lines = batch->texts == NULL ? NULL : &batch->texts[index].buffer;
    const Status status =
        is_wasted(cell) ? ASSAY_OK : cell_run(context, batch->experiment, cell, lines);
    TRY(survive_failure(context, batch->experiment, cell, status));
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
        if (subject->halved != NULL) {
            record->entrant = subject->halved->records[learner].entrant;
        } else {
            TRY(entrant_open(context, &subject->dataset, spec, experiment->tuning,
                             &record->entrant));
        }
        TRY(open_record(context->arena, subject, experiment->metrics, record));
        NEW(context->arena, record->complexities, subject_split_count(subject));
        if (spec->grid != NULL && subject->halved == NULL) {
            TRY(open_grid(context->arena, subject, record));
        }
    }
    return ASSAY_OK;
}

/* A grid's settings need a training figure only for the .632 estimators. */
static bool has_training_figure(const Experiment *experiment, const Subject *subject,
                                size_t record) {
    return subject->halved == NULL &&
           (record < experiment->learner_count || subject_is_bootstrapped(subject));
}

static Status shelve_learner(Context *context, const Experiment *experiment, const Subject *subject,
                             const CachedDataset *dataset, size_t learner) {
    const Spec *spec = &experiment->learners[learner];
    Record *record = &subject->records[learner];
    TRY(trial_cache_add_entrant(context, dataset, spec, &record->entrant,
                                has_training_figure(experiment, subject, learner), &record->shelf));
    for (size_t i = 0; record->settings != NULL && i < spec->grid->count; i++) {
        const size_t index = (size_t)(record->settings - subject->records) + i;
        Record *setting = &subject->records[index];
        TRY(trial_cache_add_entrant(context, dataset, spec, &setting->entrant,
                                    has_training_figure(experiment, subject, index),
                                    &setting->shelf));
    }
    return ASSAY_OK;
}

static Status recheck_learner(Context *context, void *shared, size_t index) {
    const Experiment *experiment = shared;
    const Subject *subject = &experiment->subjects[index / experiment->learner_count];
    return cell_recheck(context, subject, &subject->records[index % experiment->learner_count]);
}

/* Learner by learner, so that each shard gets its share of a slow one, and a learner added at the
 * end moves no trial to another shard. */
static Status open_store(Context *context, const Experiment *experiment) {
    TRY(trial_cache_open(context, experiment->cache, experiment->plan, experiment->metrics));
    CachedDataset *datasets = NULL;
    NEW(context->arena, datasets, experiment->subject_count);
    for (size_t i = 0; i < experiment->subject_count; i++) {
        const Subject *subject = &experiment->subjects[i];
        TRY(trial_cache_add_dataset(context, experiment->cache, &subject->dataset,
                                    subject->whole_splits == NULL ? &subject->splits
                                                                  : subject->whole_splits,
                                    &datasets[i]));
        datasets[i].variant = subject->variant;
        datasets[i].split_count = subject_split_count(subject);
    }
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        for (size_t i = 0; i < experiment->subject_count; i++) {
            TRY(shelve_learner(context, experiment, &experiment->subjects[i], &datasets[i],
                               learner));
        }
    }
    return trial_cache_start(context, experiment->cache);
}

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
        if (has_training_figure(experiment, subject, i)) {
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
    if (experiment->cache != NULL) {
        TRY(open_store(context, experiment));
        progress_begin(context, "checking the store", 0);
        TRY(parallel_for(context, experiment->subject_count * experiment->learner_count,
                         recheck_learner, experiment));
    }
    const size_t cell_count = schedule.long_count + split_cells;
    const bool are_halves = experiment->subjects[0].halved != NULL;
    progress_begin(context, are_halves ? "training on halves" : "training", cell_count);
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
