/* Joining stores. */
#ifndef ASSAY_COMMANDS_MERGE_COMPUTE_H
#define ASSAY_COMMANDS_MERGE_COMPUTE_H

#include "formats/read.h"
#include "store/gaps.h"
#include "store/merge.h"

typedef struct Merged {
    const char *path; /* of the output */
    const Input *inputs;
    size_t input_count;
    MergeCounts *counts; /* by input */
    size_t held;         /* trials that the output had already */
    Gaps gaps;
    AbsentShards shards;
} Merged;

/* Given the path and the inputs, joins them all or none, and sets the rest. */
MUST_USE Status merge_stores(Context *context, Merged *merged);

#endif
