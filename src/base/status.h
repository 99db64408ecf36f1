/* How a failure travels: the function that meets it writes the message, and its callers pass the
 * status up. Memory belongs to arenas, so an early return leaks nothing. */
#ifndef ASSAY_BASE_STATUS_H
#define ASSAY_BASE_STATUS_H

#include "assay/core.h"
#include <stdbool.h>

typedef assay_status Status;
typedef assay_error Error;
typedef assay_estimate Estimate;

#define MUST_USE ASSAY_MUST_USE
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define TRY(call)                           \
    do {                                    \
        const Status tried_status = (call); \
        if (tried_status != ASSAY_OK) {     \
            return tried_status;            \
        }                                   \
    } while (0)

/* Writes the message as one line of valid UTF-8 without control characters, and clears `cause`. */
PRINTF_LIKE(3) void error_set(Error *error, Status status, const char *format, ...);

/* Ends a public call: words the statuses that travel without a message, unmarks options, and copies
 * the error to the caller's, which may be NULL. */
Status error_deliver(Status status, Error *error, assay_error *destination);

static inline Estimate estimate_undefined(const char *method, const char *reason) {
    const double none = __builtin_nan("");
    return (Estimate){.value = none, .low = none, .high = none, .method = method, .reason = reason};
}

#endif
