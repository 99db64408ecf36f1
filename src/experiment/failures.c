/* Logging the trials that failed. */
#include "experiment/failures.h"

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

static Status log_failure(FailureLog *log, Cell cell, const char *message) {
    RESERVE(&log->arena, log->items, log->capacity, log->count + 1);
    cell.record->failed_splits += cell.work == WORK_SPLIT;
    cell.record->training_failed |= cell.work != WORK_SPLIT;
    log->items[log->count].cell = cell;
    return parse_message(&log->arena, message, &log->items[log->count++]);
}

Status survive_failure(Context *context, const Experiment *experiment, Cell cell, Status status) {
    FailureLog *log = experiment->failures;
    if (status != ASSAY_LEARNER_FAILED || log == NULL ||
        (learner_of(cell.record->learner.spec)->traits & FAILS_ALONE) == 0) {
        return status;
    }
    pthread_mutex_lock(&log->lock);
    const Status logged = log_failure(log, cell, context->error->message);
    pthread_mutex_unlock(&log->lock);
    TRY(logged);
    *context->error = (Error){0};
    return cell_leave_blank(context, cell);
}
