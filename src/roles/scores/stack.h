/* Stacking several files' Frames into one, in which names match their rows. */
#ifndef ASSAY_ROLES_SCORES_STACK_H
#define ASSAY_ROLES_SCORES_STACK_H

#include "roles/scores/frame.h"

/* The frames' tasks are settled. The result's series are models, or it has just one. Frames whose
 * tasks or scales are of different kinds are refused. */
MUST_USE Status frames_stack(Context *context, Frame *frames, size_t count, Frame *stack);

#endif
