/* Running an experiment's trials in parallel. */
#include "experiment/experiment.h"

#include "base/parallel.h"
#include "experiment/failures.h"
#include "experiment/nested.h"
#include "experiment/sharing.h"

/* Saved predictions wait in memory until their batch ends, so that they can be written in order. */
enum { SAVED_TRIALS_PER_THREAD = 16 };

/* Jobs on all the rows are the longest, so they come first; then each record's splits. */
typedef struct Schedule {
    Job *long_jobs;
    size_t long_count;
    size_t long_capacity;
    bool has_shortcut;
    size_t *run_ends; /* the number of splits' jobs up to and including each run's */
} Schedule;

typedef struct SavedText {
    Arena arena;
    Buffer buffer;
} SavedText;

typedef struct Batch {
    const Experiment *experiment;
    const Schedule *schedule;
    size_t first_job;
    SavedText *texts; /* by job of the batch; NULL unless predictions are saved */
} Batch;

static Job job_at(const Batch *batch, size_t index) {
    const Schedule *schedule = batch->schedule;
    if (index < schedule->long_count) {
        return schedule->long_jobs[index];
    }
    index -= schedule->long_count;
    size_t run = 0;
    for (size_t last = batch->experiment->run_count - 1; run < last;) {
        const size_t middle = (run + last) / 2;
        if (index < schedule->run_ends[middle]) {
            last = middle;
        } else {
            run = middle + 1;
        }
    }
    DatasetRun *found = &batch->experiment->runs[run];
    const size_t within = index - (run == 0 ? 0 : schedule->run_ends[run - 1]);
    const size_t splits = run_split_count(found);
    return (Job){WORK_SPLIT, found, &found->records[within / splits], within % splits, NULL};
}

/* A learner that failed on all the rows' splits is compared with none. */
static bool is_wasted(Job job) {
    const DatasetRun *parent = job.run->parent;
    return parent != NULL && parent->records[job_learner(job)].failed_splits > 0;
}

static Status run_job(Context *context, void *shared, size_t index) {
    const Batch *batch = shared;
    Job job = job_at(batch, batch->first_job + index);
    Buffer *lines = batch->texts == NULL ? NULL : &batch->texts[index].buffer;
    Siblings siblings = {.settings = job.record->sibling_settings,
                         .count = job.record->sibling_count};
    job.siblings = siblings.count > 1 ? &siblings : NULL;
    Status status = ASSAY_OK;
    for (size_t done = 0; done < siblings.count && status == ASSAY_OK; done++, job.record++) {
        const ArenaMark mark = arena_mark(context->arena);
        status = is_wasted(job) ? ASSAY_OK : job_attempt(context, batch->experiment, job, lines);
        arena_rewind(context->arena, mark);
        progress_advance(context, 1);
    }
    arena_free(&siblings.arena);
    return status;
}

static Status run_and_save_batch(Context *context, Batch *batch, size_t count) {
    for (size_t i = 0; i < count; i++) {
        batch->texts[i].buffer = (Buffer){.arena = &batch->texts[i].arena};
    }
    Status status = parallel_for(context, count, run_job, batch);
    for (size_t i = 0; i < count; i++) {
        if (status == ASSAY_OK) {
            status = output_write_buffer(context, &batch->experiment->prediction_file->output,
                                         &batch->texts[i].buffer);
        }
        arena_free(&batch->texts[i].arena);
    }
    return status;
}

static Status run_and_save(Context *context, Batch batch, size_t job_count) {
    const Experiment *experiment = batch.experiment;
    for (size_t i = 0; i < experiment->run_count; i++) {
        TRY(prediction_file_expect(experiment->prediction_file, &experiment->runs[i].dataset));
    }
    TRY(prediction_file_begin(context, experiment->prediction_file));
    const size_t most = SAVED_TRIALS_PER_THREAD * context->threads;
    NEW(context->arena, batch.texts, most);
    for (; batch.first_job < job_count; batch.first_job += most) {
        const size_t left = job_count - batch.first_job;
        TRY(run_and_save_batch(context, &batch, left < most ? left : most));
    }
    return ASSAY_OK;
}

static Status open_record(Arena *arena, const DatasetRun *run, MetricList metrics, Record *record) {
    const Dataset *dataset = &run->dataset;
    record->metrics = metrics;
    TRY(split_values_open(arena, metrics.count, run_split_count(run), &record->splits));
    NEW(arena, record->apparent_values, metrics.count);
    NEW(arena, record->no_information, metrics.count);
    if (run_measures_optimism(run)) {
        TRY(split_values_open(arena, metrics.count, run_split_count(run), &record->on_sample));
        TRY(split_values_open(arena, metrics.count, run_split_count(run), &record->on_all_rows));
    }
    if (run_pools(run)) {
        NEW(arena, record->pooled_outputs, dataset->row_count * target_width(&dataset->target));
    }
    if (run->nested == NULL && (!run_pools(run) || run_is_own_refit(run)) &&
        metrics_pool_folds(metrics, &run->splits.resampling)) {
        NEW(arena, record->fold_outputs, run_split_count(run));
    }
    TRY(run->nested != NULL ? nested_open(arena, run->nested, record) : ASSAY_OK);
    if (trial_has_shortcut(&record->learner, &run->splits, dataset->row_count)) {
        NEW(arena, record->is_done, dataset->row_count);
    }
    return ASSAY_OK;
}

static Status open_grid(Arena *arena, DatasetRun *run, Record *record) {
    NEW(arena, record->choices, run_split_count(run));
    record->settings = &run->records[run->record_count];
    for (size_t i = 0; i < record->learner.spec->grid->count; i++) {
        Record *setting = &run->records[run->record_count++];
        setting->learner = record->learner.candidates[i];
        TRY(open_record(arena, run, (MetricList){record->metrics.items, 1}, setting));
    }
    return ASSAY_OK;
}

/* Predictions that are kept for a caller, who may never look, do not count as a use. */
static bool classes_suffice(const Experiment *experiment, MetricList metrics) {
    bool suffice = experiment->cache == NULL && experiment->prediction_file == NULL;
    for (size_t i = 0; i < metrics.count; i++) {
        suffice &= metrics.items[i]->type->need == NEEDS_CLASSES;
    }
    return suffice;
}

static Status open_dataset_run(Context *context, const Experiment *experiment, DatasetRun *run) {
    size_t record_count = experiment->learner_count;
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        const SpecGrid *grid = experiment->learners[learner].grid;
        record_count += grid == NULL ? 0 : grid->count;
    }
    NEW(context->arena, run->summaries, run_split_count(run));
    NEW(context->arena, run->is_tested, run->dataset.row_count);
    NEW(context->arena, run->records, record_count);
    run->record_count = experiment->learner_count;
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        const Spec *spec = &experiment->learners[learner];
        Record *record = &run->records[learner];
        if (run->parent != NULL) {
            record->learner = run->parent->records[learner].learner;
        } else {
            TRY(prepared_learner_open(context, &run->dataset, spec, experiment->tuning,
                                      &record->learner));
        }
        TRY(open_record(context->arena, run, experiment->metrics, record));
        NEW(context->arena, record->complexities, run_split_count(run));
        if (spec->grid != NULL && run->parent == NULL) {
            TRY(open_grid(context->arena, run, record));
        }
    }
    for (Record *record = run->records; record < run->records + run->record_count; record++) {
        record->learner.classes_suffice =
            classes_suffice(experiment, record->metrics) &&
            (experiment->is_frugal || !learner_is_callback(record->learner.spec));
    }
    return share_work(context, experiment, run);
}

/* A grid's settings are resubstituted only for the .632 estimators. */
bool has_resubstitution(const Experiment *experiment, const DatasetRun *run, size_t record) {
    bool is_spared = experiment->is_frugal && experiment->cache == NULL;
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        is_spared &= learner_is_callback(&experiment->learners[learner]);
    }
    return run->parent == NULL &&
           ((record < experiment->learner_count && !is_spared) || run_is_bootstrapped(run));
}

static Status open_record_cache(Context *context, const Experiment *experiment,
                                const DatasetRun *run, const CachedDataset *dataset,
                                const Spec *spec, size_t index) {
    Record *record = &run->records[index];
    TRY(trial_cache_add_learner(context, dataset, spec, &record->learner,
                                has_resubstitution(experiment, run, index), &record->cache));
    if (!run_measures_optimism(run)) {
        return ASSAY_OK;
    }
    CachedDataset *whole = NULL;
    NEW(context->arena, whole, 1);
    *whole = *dataset;
    whole->variant = "tested on all rows";
    return trial_cache_add_learner(context, whole, spec, &record->learner, false,
                                   &record->all_rows_cache);
}

static Status open_learner_cache(Context *context, const Experiment *experiment,
                                 const DatasetRun *run, const CachedDataset *dataset,
                                 size_t learner) {
    const Spec *spec = &experiment->learners[learner];
    const Record *record = &run->records[learner];
    TRY(open_record_cache(context, experiment, run, dataset, spec, learner));
    for (size_t i = 0; record->settings != NULL && i < spec->grid->count; i++) {
        TRY(open_record_cache(context, experiment, run, dataset, spec,
                              (size_t)(record->settings - run->records) + i));
    }
    return ASSAY_OK;
}

static Status recheck_learner(Context *context, void *shared, size_t job) {
    const Experiment *experiment = shared;
    const size_t index = job / MAX_RECHECKS;
    const DatasetRun *run = &experiment->runs[index / experiment->learner_count];
    return job_recheck(context, run, &run->records[index % experiment->learner_count],
                       job % MAX_RECHECKS);
}

/* Learner by learner, so that each shard gets its share of a slow one, and a learner added at the
 * end moves no trial to another shard. */
static Status open_store(Context *context, const Experiment *experiment) {
    TRY(trial_cache_open(context, experiment->cache, experiment->plan, experiment->metrics));
    CachedDataset *datasets = NULL;
    NEW(context->arena, datasets, experiment->run_count);
    for (size_t i = 0; i < experiment->run_count; i++) {
        const DatasetRun *run = &experiment->runs[i];
        TRY(trial_cache_add_dataset(context, experiment->cache, &run->dataset, run->whole_splits,
                                    &datasets[i]));
        datasets[i].variant = run->variant;
        datasets[i].split_count = run_split_count(run);
    }
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        for (size_t i = 0; i < experiment->run_count; i++) {
            TRY(open_learner_cache(context, experiment, &experiment->runs[i], &datasets[i],
                                   learner));
        }
    }
    return trial_cache_start(context, experiment->cache);
}

static Status schedule_long_jobs(Arena *arena, const Experiment *experiment, DatasetRun *run,
                                 Schedule *schedule) {
    RESERVE(arena, schedule->long_jobs, schedule->long_capacity,
            schedule->long_count + 2 * run->record_count);
    for (size_t i = 0; i < run->record_count; i++) {
        Record *record = &run->records[i];
        if (record->is_done != NULL) {
            schedule->long_jobs[schedule->long_count++] =
                (Job){WORK_SHORTCUT, run, record, 0, NULL};
            schedule->has_shortcut = true;
        }
        if (has_resubstitution(experiment, run, i)) {
            schedule->long_jobs[schedule->long_count++] =
                (Job){WORK_RESUBSTITUTION, run, record, 0, NULL};
        }
    }
    return ASSAY_OK;
}

Status experiment_open(Context *context, const Study *study, Experiment *experiment) {
    *experiment = (Experiment){.stage = "training",
                               .run_count = study->dataset_count,
                               .learners = study->learners,
                               .learner_count = study->learner_count,
                               .metrics = study->metrics,
                               .tuning = &study->tuning,
                               .plan = &study->plan};
    NEW(context->arena, experiment->runs, study->dataset_count);
    for (size_t i = 0; i < study->dataset_count; i++) {
        DatasetRun *run = &experiment->runs[i];
        run->dataset = study->datasets[i];
        const Population population = population_of(&run->dataset);
        TRY(splits_make(context, &study->plan, &population, &run->splits));
        TRY(splits_check_training(context, &population, &run->splits));
        run->whole_splits = &run->splits;
    }
    return ASSAY_OK;
}

Status experiment_derive(Arena *arena, const Experiment *parent, const char *stage,
                         Experiment *derived) {
    *derived = *parent;
    derived->stage = stage;
    derived->prediction_file = NULL;
    derived->kept_predictions = NULL;
    NEW(arena, derived->runs, parent->run_count);
    for (size_t i = 0; i < parent->run_count; i++) {
        const DatasetRun *run = &parent->runs[i];
        derived->runs[i] =
            (DatasetRun){.dataset = run->dataset, .whole_splits = run->whole_splits, .parent = run};
    }
    return ASSAY_OK;
}

Status experiment_keep_predictions(Experiment *experiment, KeptPredictions *kept) {
    const DatasetRun *end = experiment->runs + experiment->run_count;
    double bytes = 0;
    for (const DatasetRun *run = experiment->runs; run < end; run++) {
        bytes += (double)experiment->learner_count *
                 kept_predictions_size(&run->dataset, run->splits.resampling);
    }
    if (kept == NULL || bytes > (double)kept->most_bytes) {
        return ASSAY_OK;
    }
    for (const DatasetRun *run = experiment->runs; run < end; run++) {
        TRY(kept_predictions_expect(kept, &run->dataset, &run->splits, experiment->learners,
                                    experiment->learner_count));
    }
    experiment->kept_predictions = kept;
    return ASSAY_OK;
}

static Status run_all_jobs(Context *context, Experiment *experiment) {
    Schedule schedule = {0};
    NEW(context->arena, schedule.run_ends, experiment->run_count);
    size_t split_jobs = 0;
    for (size_t i = 0; i < experiment->run_count; i++) {
        DatasetRun *run = &experiment->runs[i];
        TRY(open_dataset_run(context, experiment, run));
        TRY(schedule_long_jobs(context->arena, experiment, run, &schedule));
        split_jobs += run->record_count * run_split_count(run);
        schedule.run_ends[i] = split_jobs;
    }
    if (experiment->cache != NULL) {
        TRY(open_store(context, experiment));
        progress_begin(context, "checking the store", 0);
        TRY(parallel_for(context, experiment->run_count * experiment->learner_count * MAX_RECHECKS,
                         recheck_learner, experiment));
    }
    const size_t job_count = schedule.long_count + split_jobs;
    progress_begin(context, experiment->stage, job_count);
    Batch batch = {.experiment = experiment, .schedule = &schedule};
    if (schedule.has_shortcut) { /* the splits' jobs read what these leave */
        TRY(parallel_for(context, schedule.long_count, run_job, &batch));
        batch.first_job = schedule.long_count;
    }
    TRY(experiment->prediction_file != NULL
            ? run_and_save(context, batch, job_count)
            : parallel_for(context, job_count - batch.first_job, run_job, &batch));
    sort_failures(experiment->failures);
    return ASSAY_OK;
}

static Status pool_folds(Context *context, const Experiment *experiment) {
    for (DatasetRun *run = experiment->runs; run < experiment->runs + experiment->run_count;
         run++) {
        for (size_t record = 0; record < run->record_count; record++) {
            TRY(record_pool_folds(context, run, &run->records[record]));
        }
    }
    return ASSAY_OK;
}

Status experiment_run(Context *context, Experiment *experiment) {
    Arena arena = {0};
    KeptPredictions fold_memory = {&arena, .lock = PTHREAD_MUTEX_INITIALIZER};
    experiment->fold_memory = &fold_memory;
    Status status = run_all_jobs(context, experiment);
    status = status == ASSAY_OK ? pool_folds(context, experiment) : status;
    experiment->fold_memory = NULL;
    arena_free(&arena);
    return status;
}
