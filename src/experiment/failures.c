/* Logging the trials that failed. */
#include "experiment/failures.h"

#include <stdlib.h>

static Status log_failure(FailureLog *log, Job job, const LearnerFailure *failure) {
    RESERVE(&log->arena, log->items, log->capacity, log->count + 1);
    job.record->failed_splits += job.work == WORK_SPLIT;
    job.record->training_failed |= job.work != WORK_SPLIT;
    Failure *logged = &log->items[log->count++];
    *logged = (Failure){job, arena_copy(&log->arena, failure->cause),
                        arena_copy(&log->arena, failure->last_lines)};
    TRY(allocated(logged->cause));
    return allocated(logged->last_lines);
}

Status job_attempt(Context *context, const Experiment *experiment, Job job, Buffer *lines) {
    FailureLog *log = experiment->failures;
    if (log == NULL || (learner_of(job.record->learner.spec)->traits & FAILS_ALONE) == 0) {
        return job_perform(context, experiment, job, lines);
    }
    LearnerFailure failure = {0};
    context->failure = &failure;
    Status status = job_perform(context, experiment, job, lines);
    context->failure = NULL;
    const bool goes_on = status == ASSAY_LEARNER_FAILED && failure.cause != NULL;
    if (goes_on) {
        *context->error = (Error){0};
        pthread_mutex_lock(&log->lock);
        status = log_failure(log, job, &failure);
        pthread_mutex_unlock(&log->lock);
    }
    arena_free(&failure.arena);
    return goes_on && status == ASSAY_OK ? job_leave_blank(context, job) : status;
}

static int compare_failures(const void *left, const void *right) {
    const Job a = ((const Failure *)left)->job;
    const Job b = ((const Failure *)right)->job;
    if (job_learner(a) != job_learner(b)) {
        return job_learner(a) < job_learner(b) ? -1 : 1;
    }
    if (a.run != b.run) {
        return a.run < b.run ? -1 : 1;
    }
    if (a.work != b.work) {
        return a.work < b.work ? -1 : 1;
    }
    return (a.split > b.split) - (a.split < b.split);
}

void sort_failures(FailureLog *log) {
    if (log != NULL && log->count > 0) {
        qsort(log->items, log->count, sizeof *log->items, compare_failures);
    }
}
