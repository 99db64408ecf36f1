/* The rows of a data set in parts, of which each training set of one repeat is a union. What a
 * learner sums over a part is then summed once for all the folds. No total is formed and then
 * reduced, so a test row does not touch its fold's model even in the last bit. */
#ifndef ASSAY_LEARN_PARTITION_H
#define ASSAY_LEARN_PARTITION_H

#include "learn/learner.h"

#include <stdatomic.h>

enum { MAX_PARTS = 256 };

typedef struct Partition {
    uint8_t *parts; /* by row */
    size_t part_count;
    char *summaries;    /* by part; NULL where there is no room, and they are made each time */
    atomic_int *states; /* by part; 0 at first */
} Partition;

typedef struct Summariser {
    size_t size; /* in bytes, and a multiple of 8 */

    /* `rows` are ascending, and may repeat. */
    Status (*summarise)(Context *context, const Dataset *dataset, const int32_t *rows, size_t count,
                        void *summary);
    void (*merge)(void *total, const void *summary);
} Summariser;

/* The training rows' summary, in the context's arena: those of their parts merged in order or, if
 * they are no union of parts, their own. */
MUST_USE Status partition_summarise(Context *context, const Training *training,
                                    Summariser summariser, void **summary);

#endif
