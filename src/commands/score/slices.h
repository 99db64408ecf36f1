/* Where the models of some predictions fail. */
#ifndef ASSAY_COMMANDS_SCORE_SLICES_H
#define ASSAY_COMMANDS_SCORE_SLICES_H

#include "commands/score/compute.h"

/* A slice, as measured on the half of the rows that did not propose it. */
typedef struct SliceResult {
    const Scorecard *card;
    TextList conditions; /* as --where takes them */
    size_t count;
    Estimate estimate; /* of the card's first metric */
    Gap gap;
} SliceResult;

typedef struct SliceFindings {
    SliceResult *items; /* those that were confirmed first, and within each kind the worst */
    size_t count;
    size_t confirmed;
    double variance_factor;
} SliceFindings;

/* `cards` start with those of the results' predictions. */
MUST_USE Status score_slices(Context *context, const Results *results, const Scorecards *cards,
                             const IntervalOptions *intervals, SliceFindings *findings);

#endif
