/* Statuses, errors, estimates and progress: the types that the other headers share. */
#ifndef ASSAY_CORE_H
#define ASSAY_CORE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define ASSAY_API __attribute__((visibility("default")))
#define ASSAY_MUST_USE __attribute__((warn_unused_result))
#else
#define ASSAY_API
#define ASSAY_MUST_USE
#endif

/* Later releases may add statuses: treat any but ASSAY_OK as a failure. */
typedef enum assay_status {
    ASSAY_OK = 0,
    ASSAY_BAD_INPUT = 1,    /* the data cannot be read, or cannot answer the question */
    ASSAY_BAD_USAGE = 2,    /* an unknown name, or an option or argument out of range */
    ASSAY_SYSTEM_ERROR = 3, /* a file could not be opened, read or written */
    ASSAY_OUT_OF_MEMORY = 4,
    ASSAY_CANCELLED = 5, /* the progress callback asked to stop */
    ASSAY_LEARNER_FAILED = 6
} assay_status;

/* Faults that a caller may wish to tell from others of the same status. */
typedef enum assay_cause {
    ASSAY_CAUSE_OTHER = 0,
    ASSAY_CAUSE_NO_SUCH_FILE = 1,
    ASSAY_CAUSE_NO_PROBABILITIES = 2 /* a metric needs them, and the caller's learner gave none */
} assay_cause;

/* `message` is one line that names the place of the fault and its cure. */
typedef struct assay_error {
    assay_status status;
    char message[1024];
    assay_cause cause;
    uint64_t reserved[4]; /* the library's own, and room for later releases' fields */
} assay_error;

/* How a message names an option or a command. It is the shell's way unless a call asks. */
typedef enum assay_spelling {
    ASSAY_SPELLING_SHELL = 0, /* --test fisher */
    ASSAY_SPELLING_PYTHON = 1 /* test="fisher" */
} assay_spelling;

/* Respells, once, the message of an error that a call has just filled. */
ASSAY_API void assay_error_spell(assay_error *error, assay_spelling spelling);

/* A figure with its confidence interval. A number that is undefined is NaN, and `reason` then says
 * why; otherwise `reason` is NULL. The strings are static, or belong to the report they came from.
 * It will never gain a field: anything more about a figure is a key beside it in the report. */
typedef struct assay_estimate {
    double value;
    double low;
    double high;
    const char *method;
    const char *reason;
} assay_estimate;

typedef struct assay_progress {
    const char *stage; /* static */
    size_t done;
    size_t total; /* 0 where the amount of work is unknown */
} assay_progress;

/* Called many times a second during long work, and only on the thread that asked for it. A non-zero
 * return cancels the work. */
typedef int (*assay_progress_callback)(void *user, const assay_progress *progress);

/* The library's version, as "major.minor.patch". Static. */
ASSAY_API const char *assay_version(void);

#ifdef __cplusplus
}
#endif

#endif
