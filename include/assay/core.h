/* Statuses, errors and estimates: the types that every other header uses. */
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

/* `message` is one line that names the place of the fault and its cure. */
typedef struct assay_error {
    assay_status status;
    char message[1024];
} assay_error;

/* A figure with its confidence interval. A number that is undefined is NaN, and `reason` then says
 * why; otherwise `reason` is NULL. The strings are static, or belong to the report they came from.
 */
typedef struct assay_estimate {
    double value;
    double low;
    double high;
    const char *method;
    const char *reason;
} assay_estimate;

/* The library's version, as "major.minor.patch". Static. */
ASSAY_API const char *assay_version(void);

#ifdef __cplusplus
}
#endif

#endif
