/* Logging the trials that failed. */
#include "experiment/failures.h"

#include <stdlib.h>
#include <string.h>

#include "experiment/external/external.h"

/* Takes the message of an external learner apart again. */
static Status parse_message(Arena *arena, const char *message, Failure *failure) {
    const char *mark = strstr(message, CAUSE_MARK);
    const char *cause = mark == NULL ? message : mark + strlen(CAUSE_MARK);
    mark = strstr(cause, LAST_WORDS_MARK);
    const size_t length = mark == NULL ? strlen(cause) : (size_t)(mark - cause);
    TRY(allocated(failure->cause = arena_copy_bytes(arena, cause, length)));
    Buffer lines = {.arena = arena};
    const char *rest = mark == NULL ? "" : mark + strlen(LAST_WORDS_MARK);
    for (mark = strstr(rest, LINE_BREAK_MARK); mark != NULL; mark = strstr(rest, LINE_BREAK_MARK)) {
        buffer_format(&lines, "%.*s\n", (int)(mark - rest), rest);
        rest = mark + strlen(LINE_BREAK_MARK);
    }
    buffer_add(&lines, rest);
    return buffer_finish(&lines, &failure->last_lines);
}

static Status log_failure(FailureLog *log, Job job, const char *message) {
    RESERVE(&log->arena, log->items, log->capacity, log->count + 1);
    job.record->failed_splits += job.work == WORK_SPLIT;
    job.record->training_failed |= job.work != WORK_SPLIT;
    log->items[log->count].job = job;
    return parse_message(&log->arena, message, &log->items[log->count++]);
}

Status survive_failure(Context *context, const Experiment *experiment, Job job, Status status) {
    FailureLog *log = experiment->failures;
    if (status != ASSAY_LEARNER_FAILED || log == NULL ||
        (learner_of(job.record->learner.spec)->traits & FAILS_ALONE) == 0) {
        return status;
    }
    pthread_mutex_lock(&log->lock);
    const Status logged = log_failure(log, job, context->error->message);
    pthread_mutex_unlock(&log->lock);
    TRY(logged);
    *context->error = (Error){0};
    return job_leave_blank(context, job);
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
