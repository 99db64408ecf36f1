/* Joining stores. */
#ifndef ASSAY_STORE_MERGE_H
#define ASSAY_STORE_MERGE_H

#include "store/store.h"

/* The trials of one input. */
typedef struct MergeCounts {
    size_t added;
    size_t repeated; /* the output had them already, with the same predictions */
} MergeCounts;

/* Copies a row at a time, within the caller's transaction on `into`. Refuses a store of another
 * study, and anything that the two both hold but disagree on. */
MUST_USE Status store_merge(Context *context, Store *from, Store *into, MergeCounts *counts);

#endif
