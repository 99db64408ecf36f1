/* From evaluation logs, alone or beside tables of scores, to the Scores of Results. */
#ifndef ASSAY_ROLES_SCORES_FROM_LOGS_H
#define ASSAY_ROLES_SCORES_FROM_LOGS_H

#include "formats/logs/logs.h"
#include "roles/results.h"
#include "roles/scores/frame.h"

LogOptions log_options(const ResultsOptions *options);

/* `frames` has room for one more. `dataset` is the only one that will be kept, or NULL. */
MUST_USE Status scores_from_logs(Context *context, const Logs *logs, Frame *frames, size_t count,
                                 const char *dataset, const ScoresOptions *options,
                                 Results *results);

#endif
