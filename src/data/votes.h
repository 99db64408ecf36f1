/* Votes: preferences between two models at a time. */
#ifndef ASSAY_DATA_VOTES_H
#define ASSAY_DATA_VOTES_H

#include "data/sampling_design.h"

typedef struct Votes {
    const char *name;
    size_t model_count;
    const char *const *models;

    size_t count;
    const int32_t *first; /* by vote: the model that was shown first */
    const int32_t *second;
    const double *shares; /* the first one's share of the win: 1, 0, 0.5 for a tie, or a grade */
    SamplingDesign design;
    bool weights_are_counts; /* a vote of weight 3 is three votes */
    bool has_sides;          /* false where the winner is simply listed first */
} Votes;

#endif
