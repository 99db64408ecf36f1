/* The thread that writes a store. */
#include "store/scribe.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

#include "base/dictionary.h"

enum {
    COMMIT_MILLISECONDS = 100,
    POLL_MILLISECONDS = 20,
    MILLISECOND = 1000000,
    SECOND = 1000000000,
    FULL_QUEUE_BYTES = 2 * 1024 * 1024
};

typedef struct Queued {
    StoredTrial trial;
    struct Queued *next;
} Queued;

typedef struct Queue {
    Arena arena;
    Queued *first;
    Queued *last;
    size_t bytes;
} Queue;

struct Scribe {
    Store *store;
    int64_t run;
    Context context; /* the thread's own */
    Error error;
    Dictionary codes; /* used only by whoever has the store */
    pthread_t thread;

    pthread_mutex_t lock; /* over the rest; never held during a call to SQLite */
    pthread_cond_t changed;
    pthread_cond_t urged; /* the thread should not wait for its time */
    Queue queue;
    bool is_reading;
    bool is_writing; /* or waiting to: the thread goes before readers */
    bool is_stopping;
    bool has_ended;
    Status status;
};

static void wait_on(Scribe *scribe, pthread_cond_t *condition, long milliseconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += milliseconds * MILLISECOND;
    until.tv_sec += until.tv_nsec / SECOND;
    until.tv_nsec %= SECOND;
    pthread_cond_timedwait(condition, &scribe->lock, &until);
}

/* Polls, since another process can keep the thread waiting for ever. */
static Status await_change(Context *context, Scribe *scribe) {
    wait_on(scribe, &scribe->changed, POLL_MILLISECONDS);
    pthread_mutex_unlock(&scribe->lock);
    const Status status = progress_poll(context);
    pthread_mutex_lock(&scribe->lock);
    return status;
}

static Status commit(Scribe *scribe, const Queue *queue) {
    TRY(store_begin(&scribe->context, scribe->store));
    for (const Queued *at = queue->first; at != NULL; at = at->next) {
        TRY(stored_trial_insert(&scribe->context, scribe->store, scribe->run, &at->trial));
    }
    return store_commit(&scribe->context, scribe->store);
}

static void empty_queue(Scribe *scribe) {
    scribe->is_writing = true;
    while (scribe->is_reading) {
        pthread_cond_wait(&scribe->changed, &scribe->lock);
    }
    Queue taken = scribe->queue;
    scribe->queue = (Queue){0};
    pthread_cond_broadcast(&scribe->changed);
    pthread_mutex_unlock(&scribe->lock);
    const Status status = commit(scribe, &taken);
    arena_free(&taken.arena);
    pthread_mutex_lock(&scribe->lock);
    scribe->status = status;
    scribe->is_writing = false;
    pthread_cond_broadcast(&scribe->changed);
}

static void *keep_writing(void *argument) {
    Scribe *scribe = argument;
    pthread_mutex_lock(&scribe->lock);
    while (scribe->status == ASSAY_OK && !(scribe->is_stopping && scribe->queue.first == NULL)) {
        if (!scribe->is_stopping && scribe->queue.bytes < FULL_QUEUE_BYTES) {
            wait_on(scribe, &scribe->urged, COMMIT_MILLISECONDS);
        }
        if (scribe->queue.first != NULL) {
            empty_queue(scribe);
        }
    }
    scribe->has_ended = true;
    pthread_cond_broadcast(&scribe->changed);
    pthread_mutex_unlock(&scribe->lock);
    return NULL;
}

Status scribe_start(Context *context, Store *store, int64_t run, Scribe **scribe) {
    Scribe *made = NULL;
    NEW(context->arena, made, 1);
    *made = (Scribe){.store = store,
                     .run = run,
                     .context = {.error = &made->error, .monitor = context->monitor},
                     .codes = {.arena = context->arena},
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER,
                     .urged = PTHREAD_COND_INITIALIZER};
    const int failure = pthread_create(&made->thread, NULL, keep_writing, made);
    if (failure != 0) {
        return FAIL(context, ASSAY_SYSTEM_ERROR, "cannot start a thread to write the store %s: %s",
                    store->path, strerror(failure));
    }
    *scribe = made;
    return ASSAY_OK;
}

static Status pass_on_failure(Context *context, const Scribe *scribe) {
    if (scribe->status != ASSAY_OK) {
        *context->error = scribe->error;
    }
    return scribe->status;
}

/* Puts a copy in place of a text, which may be NULL. */
static Status keep_text(Queue *queue, const char **text) {
    if (*text == NULL) {
        return ASSAY_OK;
    }
    const size_t length = strlen(*text);
    queue->bytes += length;
    return allocated(*text = arena_copy_bytes(&queue->arena, *text, length));
}

static Status enqueue(Queue *queue, const StoredTrial *trial) {
    Queued *queued = NULL;
    Remark *notes = NULL;
    NEW(&queue->arena, queued, 1);
    NEW(&queue->arena, notes, trial->note_count);
    StoredTrial *copy = &queued->trial;
    *copy = *trial;
    copy->notes = notes;
    for (size_t i = 0; i < trial->note_count; i++) {
        notes[i] = trial->notes[i];
        TRY(keep_text(queue, &notes[i].text));
    }
    NEW(&queue->arena, copy->blocks.items, trial->blocks.count);
    for (size_t i = 0; i < trial->blocks.count; i++) {
        copy->blocks.items[i] = trial->blocks.items[i];
        TRY(keep_text(queue, &copy->blocks.items[i]));
    }
    TRY(keep_text(queue, &copy->split.training));
    TRY(keep_text(queue, &copy->split.validation));
    TRY(keep_text(queue, &copy->split.test));
    *(queue->first == NULL ? &queue->first : &queue->last->next) = queued;
    queue->last = queued;
    queue->bytes += sizeof *queued;
    return ASSAY_OK;
}

Status scribe_add(Context *context, Scribe *scribe, const StoredTrial *trial) {
    pthread_mutex_lock(&scribe->lock);
    Status status = pass_on_failure(context, scribe);
    if (status == ASSAY_OK) {
        status = enqueue(&scribe->queue, trial);
    }
    while (status == ASSAY_OK && scribe->queue.bytes >= FULL_QUEUE_BYTES) {
        pthread_cond_signal(&scribe->urged);
        status = await_change(context, scribe);
        status = status == ASSAY_OK ? pass_on_failure(context, scribe) : status;
    }
    pthread_mutex_unlock(&scribe->lock);
    return status;
}

static Status find_and_keep_codes(Context *context, Scribe *scribe, TrialKey key,
                                  Recollection *found) {
    TRY(stored_trial_find(context, scribe->store, key, found));
    for (size_t i = 0; i < found->trial.note_count; i++) {
        Remark *note = &found->trial.notes[i];
        if (note->code != NULL) {
            int32_t place = 0;
            TRY(dictionary_add(&scribe->codes, note->code, strlen(note->code), &place));
            note->code = scribe->codes.names[place];
        }
    }
    return ASSAY_OK;
}

Status scribe_find(Context *context, Scribe *scribe, TrialKey key, Recollection *found) {
    Status status = ASSAY_OK;
    pthread_mutex_lock(&scribe->lock);
    while (status == ASSAY_OK && (scribe->is_reading || scribe->is_writing)) {
        status = await_change(context, scribe);
    }
    status = status == ASSAY_OK ? pass_on_failure(context, scribe) : status;
    if (status == ASSAY_OK) {
        scribe->is_reading = true;
        pthread_mutex_unlock(&scribe->lock);
        status = find_and_keep_codes(context, scribe, key, found);
        pthread_mutex_lock(&scribe->lock);
        scribe->is_reading = false;
        pthread_cond_broadcast(&scribe->changed);
    }
    pthread_mutex_unlock(&scribe->lock);
    return status;
}

Status scribe_stop(Context *context, Scribe *scribe, Status status) {
    if (scribe == NULL) {
        return status;
    }
    pthread_mutex_lock(&scribe->lock);
    scribe->is_stopping = true;
    pthread_cond_signal(&scribe->urged);
    while (!scribe->has_ended && await_change(context, scribe) == ASSAY_OK) {
    }
    pthread_mutex_unlock(&scribe->lock);
    pthread_join(scribe->thread, NULL);
    pthread_cond_destroy(&scribe->changed);
    pthread_cond_destroy(&scribe->urged);
    pthread_mutex_destroy(&scribe->lock);
    arena_free(&scribe->queue.arena);
    return status == ASSAY_OK ? pass_on_failure(context, scribe) : status;
}
