/* The context of a request: its notes, and its progress. */
#include "base/context.h"

#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/option_marks.h"
#include "base/text.h"

static const double SECONDS_BETWEEN_CALLBACKS = 0.02;

static const char *const note_names[] = {
#define NOTE(enumerator, code, summary) [enumerator] = (code),
#include "base/note_codes.def"
#undef NOTE
};

struct Monitor {
    assay_progress_callback callback;
    void *user;
    assay_warning_callback on_warning;
    void *warning_user;
    const char *stage;
    size_t total;
    double last_callback;
    atomic_size_t done;
    atomic_bool cancelled;
};

/* One allocation, which starts with the arena so that context_close can find it. */
typedef struct Shared {
    Arena arena;
    Journal journal;
    Monitor monitor;
} Shared;

/* The affinity mask is what a batch scheduler or taskset has granted. */
static size_t available_cores(void) {
    long cores = 0;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cores = CPU_COUNT(&allowed);
    }
#endif
    if (cores < 1) {
        cores = sysconf(_SC_NPROCESSORS_ONLN);
    }
    return cores < 1 ? 1 : (size_t)(cores > MAX_THREADS ? MAX_THREADS : cores);
}

Status context_open(Context *context, Error *error) {
    *error = (Error){.status = ASSAY_OK};
    *context = (Context){.error = error,
                         .seed = 1,
                         .level = 0.95,
                         .threads = available_cores(),
                         .on_calling_thread = true};
    Arena arena = {0};
    Shared *shared = NULL;
    NEW(&arena, shared, 1);
    shared->arena = arena;
    shared->monitor.stage = "reading";
    context->arena = &shared->arena;
    context->journal = &shared->journal;
    context->monitor = &shared->monitor;
    return ASSAY_OK;
}

void context_close(Context *context) {
    if (context->arena != NULL) {
        if (context->arena->out_of_memory) {
            context->error->status = ASSAY_OUT_OF_MEMORY; /* the cause of any other error */
        }
        arena_free(&context->journal->arena);
        Arena arena = *context->arena; /* the original lies in a block that is about to go */
        arena_free(&arena);
        context->arena = NULL;
    }
}

static Status append_note(Journal *journal, Note note) {
    TRY(allocated(note.text = arena_copy(&journal->arena, note.text)));
    if (note.gist.text != NULL) {
        TRY(allocated(note.gist.text = arena_copy(&journal->arena, note.gist.text)));
    }
    if (note.gist.subject != NULL) {
        TRY(allocated(note.gist.subject = arena_copy(&journal->arena, note.gist.subject)));
    }
    RESERVE(&journal->arena, journal->notes, journal->capacity, journal->count + 1);
    journal->notes[journal->count++] = note;
    return ASSAY_OK;
}

void journal_add(Journal *journal, Note note) {
    for (size_t i = 0; i < journal->count; i++) {
        if (text_equal(journal->notes[i].text, note.text)) {
            return;
        }
    }
    journal->out_of_memory |= append_note(journal, note) != ASSAY_OK;
}

__attribute__((format(printf, 4, 0))) static void
add_formatted(Context *context, NoteCode code, Gist gist, const char *format, va_list arguments) {
    Arena scratch = {0};
    const char *text = arena_format_list(&scratch, format, arguments);
    if (text == NULL) {
        context->journal->out_of_memory = true;
    } else {
        journal_add(context->journal, (Note){note_names[code], text, context->task, gist});
    }
    arena_free(&scratch);
}

void add_note(Context *context, NoteCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(context, code, (Gist){0}, format, arguments);
    va_end(arguments);
}

void add_warning(Context *context, NoteCode code, const char *format, ...) {
    const Journal *journal = context->journal;
    const Monitor *monitor = context->monitor;
    const size_t place = journal->count;
    va_list arguments;
    va_start(arguments, format);
    add_formatted(context, code, (Gist){0}, format, arguments);
    va_end(arguments);
    if (journal->count > place && monitor->on_warning != NULL) {
        char *line = arena_copy(context->arena, journal->notes[place].text);
        if (line != NULL) {
            options_unmark(line);
            text_make_printable(line);
            monitor->on_warning(monitor->warning_user, &(assay_note){note_names[code], line});
        }
    }
}

void warnings_watch(Context *context, assay_warning_callback callback, void *user) {
    context->monitor->on_warning = callback;
    context->monitor->warning_user = user;
}

void add_reading(Context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(context, NO_NOTE, (Gist){0}, format, arguments);
    va_end(arguments);
}

void add_with_gist(Context *context, NoteCode code, Gist gist, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(context, code, gist, format, arguments);
    va_end(arguments);
}

void progress_watch(Context *context, assay_progress_callback callback, void *user) {
    context->monitor->callback = callback;
    context->monitor->user = user;
}

void progress_begin(Context *context, const char *stage, size_t total) {
    if (context->in_task) {
        context->counts_steps = false; /* they would be added to the outer stage's */
        return;
    }
    context->monitor->stage = stage;
    context->monitor->total = total;
    atomic_store(&context->monitor->done, 0);
    context->counts_steps = true;
}

void progress_advance(Context *context, size_t steps) {
    if (context->counts_steps) {
        atomic_fetch_add_explicit(&context->monitor->done, steps, memory_order_relaxed);
    }
}

static void call_back_if_due(Monitor *monitor) {
    const double now = seconds_now();
    if (now - monitor->last_callback < SECONDS_BETWEEN_CALLBACKS) {
        return;
    }
    monitor->last_callback = now;
    const size_t done = atomic_load(&monitor->done);
    const assay_progress progress = {monitor->stage, done < monitor->total ? done : monitor->total,
                                     monitor->total};
    if (monitor->callback(monitor->user, &progress) != 0) {
        atomic_store(&monitor->cancelled, true);
    }
}

Status progress_poll(Context *context) {
    Monitor *monitor = context->monitor;
    if (context->on_calling_thread && monitor->callback != NULL &&
        !atomic_load(&monitor->cancelled)) {
        call_back_if_due(monitor);
    }
    return atomic_load(&monitor->cancelled) ? ASSAY_CANCELLED : ASSAY_OK;
}
