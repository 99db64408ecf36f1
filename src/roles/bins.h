/* Deciding whether a column holds categories or amounts, and cutting amounts at round numbers. */
#ifndef ASSAY_ROLES_BINS_H
#define ASSAY_ROLES_BINS_H

#include "base/text.h"
#include "data/bins.h"

typedef struct BinRequest {
    size_t ranges;        /* about how many, of about equal rows; 0 to make each value a bin */
    TextList edges;       /* the user's own, in place of that */
    bool keeps_numbering; /* whole numbers that run from 0 or 1 without a gap are categories */
} BinRequest;

/* Numbers and dates are cut into ranges, unless they have few values, or look like codes. */
MUST_USE Status make_bins(Context *context, const Column *column, size_t row_count,
                          BinRequest request, Bins *bins);

#endif
