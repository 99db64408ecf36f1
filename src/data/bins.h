/* A column cut into a few parts: its categories, or ranges of its numbers. */
#ifndef ASSAY_DATA_BINS_H
#define ASSAY_DATA_BINS_H

#include "data/table.h"

typedef struct Bins {
    Column labels; /* nominal, and never missing. A range is labelled as "40<=age<50" */

    /* Of ranges: bin b runs from edges[b - 1] up to but not including edges[b]. Else NULL. */
    const char *const *edges;
    bool is_ordered;  /* ranges, or a few numbers that are each a bin */
    bool has_missing; /* the last bin holds the rows without a value */
} Bins;

#endif
