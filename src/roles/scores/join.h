/* From the Frames of all inputs to the Scores of Results. */
#ifndef ASSAY_ROLES_SCORES_JOIN_H
#define ASSAY_ROLES_SCORES_JOIN_H

#include "formats/logs/logs.h"
#include "roles/results.h"
#include "roles/scores/frame.h"

/* Joins the frames, parts the items of different benchmarks, and says how all was read. `logs` is
 * what one of the frames was made of, or NULL. */
MUST_USE Status join_frames(Context *context, Frame *frames, size_t count, const LogTable *logs,
                            const ScoresOptions *options, Results *results);

#endif
