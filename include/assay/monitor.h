/* A comparison that is given one item at a time, and may be stopped after any. */
#ifndef ASSAY_MONITOR_H
#define ASSAY_MONITOR_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It serves one thread at a time. Items must come in random order. */
typedef struct assay_monitor assay_monitor;

/* The names are copied. Every score must lie from `minimum` to `maximum`. Models whose means differ
 * by less than `tolerance` are equivalent; with 0, none are. */
ASSAY_API ASSAY_MUST_USE assay_status assay_monitor_new(const char *const *models, size_t count,
                                                        double minimum, double maximum,
                                                        int lower_is_better, double tolerance,
                                                        double level, assay_monitor **monitor,
                                                        assay_error *error);

/* One item's score for each model. The time does not grow with the items. A failure adds nothing.
 */
ASSAY_API ASSAY_MUST_USE assay_status assay_monitor_add(assay_monitor *monitor,
                                                        const double *scores, assay_error *error);

typedef enum assay_decision { ASSAY_UNDECIDED = -1, ASSAY_EQUIVALENT = -2 } assay_decision;

/* The index of the model that was shown to beat all others, or one of those. It never changes once
 * it is made. `stopped_at` may be NULL, and gets the items that it took, or 0. */
ASSAY_API int assay_monitor_decision(const assay_monitor *monitor, size_t *stopped_at);

ASSAY_API size_t assay_monitor_count(const assay_monitor *monitor);

/* The mean of a - b so far, with an interval that holds however often it is asked for. */
ASSAY_API assay_estimate assay_monitor_difference(const assay_monitor *monitor, size_t a, size_t b);

/* All that it knows of the items, as numbers of which the first is the format's version. Returns
 * how many there are, and writes them if `capacity` is enough. */
ASSAY_API size_t assay_monitor_save(const assay_monitor *monitor, double *state, size_t capacity);

/* Takes up a saved state, in a monitor that was made with the same arguments. */
ASSAY_API ASSAY_MUST_USE assay_status assay_monitor_resume(assay_monitor *monitor,
                                                           const double *state, size_t count,
                                                           assay_error *error);

ASSAY_API void assay_monitor_free(assay_monitor *monitor);

/* Fills `order` with 0 to count - 1 in the random order of `assay compare --sequential --shuffle`.
 */
ASSAY_API void assay_random_order(uint64_t seed, int32_t *order, size_t count);

#ifdef __cplusplus
}
#endif

#endif
