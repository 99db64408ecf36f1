/* From the Frames of all inputs to the Scores of Results. */
#ifndef ASSAY_READ_SCORES_JOIN_H
#define ASSAY_READ_SCORES_JOIN_H

#include "read/logs/logs.h"
#include "read/results.h"
#include "read/scores/frame.h"

/* Joins the frames, parts the items of different tasks, and says how all was read. `logs` is what
 * one of the frames was made of, or NULL. */
MUST_USE Status join_frames(Context *context, Frame *frames, size_t count, const LogTable *logs,
                            const ScoresOptions *options, Results *results);

#endif
