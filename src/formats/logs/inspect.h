/* What Inspect's two containers share: a header, samples, and what a reducer made of them. */
#ifndef ASSAY_FORMATS_LOGS_INSPECT_H
#define ASSAY_FORMATS_LOGS_INSPECT_H

#include "formats/logs/draft.h"

extern const Harness inspect_harness;

typedef struct InspectLog {
    Draft *draft;
    bool is_archive; /* which is only appended to, so that a later sample replaces an earlier one */
    bool is_finished;
    bool is_invalidated;
    bool needs_samples; /* a summary lacked something */

    /* Of the headline; each may be NULL. */
    const char *measure;
    const char *scorer;
    const char *key;     /* of a score that is a dictionary */
    const char *reducer; /* Inspect's name for it, unless it is the mean */
    const char *cluster_field;
    const char *part_field;
    bool is_per_token;
} InspectLog;

/* In this order. `log` comes zeroed but for `is_archive`. */
MUST_USE Status inspect_read_header(LogFile *file, const Json *header, InspectLog *log);
MUST_USE Status inspect_add_sample(InspectLog *log, const Json *sample);

void inspect_read_task_args(Draft *draft, const Json *task_args);

/* `needs_reductions` says that only Inspect's own record of its reducer's results can reproduce the
 * headline. */
MUST_USE Status inspect_settle(InspectLog *log, bool *needs_reductions);
MUST_USE Status inspect_take_reductions(InspectLog *log, const Json *reductions);

#endif
