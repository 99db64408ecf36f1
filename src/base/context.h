/* What every step of one request shares: memory, the error, notes for the user, the common options,
 * and progress. */
#ifndef ASSAY_BASE_CONTEXT_H
#define ASSAY_BASE_CONTEXT_H

#include "assay/request.h"
#include "base/arena.h"
#include "base/note_codes.h"

/* What the screen says in a note's place; empty text leaves the note out. With a subject, it stands
 * in only for several notes that share the text, and their subjects are listed. */
typedef struct Gist {
    const char *text; /* without a full stop; NULL if there is no gist */
    const char *subject;
} Gist;

/* What the user is told beside the result. A line on how an input was read has no code. */
typedef struct Note {
    const char *code;
    const char *text;
    size_t task; /* orders the notes of parallel tasks */
    Gist gist;
} Note;

/* Notes have their own arena, so that they outlive a rewind of the context's. */
typedef struct Journal {
    Arena arena;
    Note *notes;
    size_t count;
    size_t capacity;
    bool out_of_memory;
} Journal;

typedef struct Monitor Monitor;
typedef struct FileLedger FileLedger;

/* A caller's table that stands in for the file that an option names. */
typedef struct StandIn {
    const char *path; /* the option's value: this very pointer, so that no real path matches */
    const struct Table *table;
    const struct StandIn *next;
} StandIn;

typedef struct Context {
    Arena *arena; /* lives as long as the request; in a parallel task, as long as the task */
    Error *error;
    Journal *journal;
    Monitor *monitor;
    const StandIn *stand_ins;
    const struct TextList *named_columns; /* by the request's options; may be NULL */
    FileLedger *files;                    /* may be NULL */
    struct LearnerFailure *failure;       /* if not NULL, gets the parts of a learner's failure */
    assay_spelling spelling;              /* of the options in a report that is being rendered */
    uint64_t seed;
    double level;
    size_t threads; /* inside a task, its share of them: usually 1 */
    size_t worker;  /* below parallel_workers(): an index for scratch kept across tasks */
    size_t task;
    bool on_calling_thread;
    bool in_task;
    bool counts_steps;
} Context;

/* Seed 1, level 0.95 and all cores. Close it even if opening fails. */
MUST_USE Status context_open(Context *context, Error *error);
void context_close(Context *context);

/* Fail with a message: `return BAD_INPUT(context, "%s, line %zu: ...", ...)`. The status is in the
 * macro so that static analysis can see it. */
#define FAIL(context, status, ...) (error_set((context)->error, status, __VA_ARGS__), (status))
#define BAD_INPUT(context, ...) FAIL(context, ASSAY_BAD_INPUT, __VA_ARGS__)
#define BAD_USAGE(context, ...) FAIL(context, ASSAY_BAD_USAGE, __VA_ARGS__)

/* Says what was seen, why it matters and what to do. A repeated note is kept
 * once. If memory runs out here, the request fails when it ends. */
PRINTF_LIKE(3) void add_note(Context *context, NoteCode code, const char *format, ...);

/* A note that the caller also hears of at once, since it may save a long wait. Not for tasks. */
PRINTF_LIKE(3) void add_warning(Context *context, NoteCode code, const char *format, ...);
void warnings_watch(Context *context, assay_warning_callback callback, void *user);

/* Says in one line how an input was read, so that a wrong guess is seen. */
PRINTF_LIKE(2) void add_reading(Context *context, const char *format, ...);

/* A note, or for NO_NOTE a reading, that the screen tells more briefly. */
PRINTF_LIKE(4)
void add_with_gist(Context *context, NoteCode code, Gist gist, const char *format, ...);

/* Adds a note made on another thread. */
void journal_add(Journal *journal, Note note);

void progress_watch(Context *context, assay_progress_callback callback, void *user);

/* Starts a stage of `total` steps; `stage` is static. Inside a parallel task, the stage and its
 * steps are ignored. */
void progress_begin(Context *context, const char *stage, size_t total);
void progress_advance(Context *context, size_t steps);

/* Returns ASSAY_CANCELLED once the caller has asked to stop. It costs about 30 ns: a loop that can
 * run for long calls it at least every 50 ms. */
MUST_USE Status progress_poll(Context *context);

#endif
