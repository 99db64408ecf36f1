/* Noticing scores that run the wrong way, which turns every ranking of models upside down. */
#ifndef ASSAY_COMMANDS_SHARED_DIRECTION_H
#define ASSAY_COMMANDS_SHARED_DIRECTION_H

#include "roles/results.h"

/* Adds a `reversed-scores` note for each data set where a model clearly gives the positive class
 * the lower scores, and sets `has_reversed_scores`. */
MUST_USE Status note_reversed_scores(Context *context, Results *results);

#endif
