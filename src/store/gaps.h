/* What a store still lacks. */
#ifndef ASSAY_STORE_GAPS_H
#define ASSAY_STORE_GAPS_H

#include "store/store.h"

/* A learner that is unfinished on a data set. Its grid's settings count with it. */
typedef struct Gap {
    const char *dataset;
    const char *learner;
    size_t finished; /* trials */
    size_t expected;
} Gap;

typedef struct Gaps {
    Gap *items;
    size_t count;
    size_t capacity;
    size_t finished; /* trials in the whole store */
    size_t expected;
} Gaps;

MUST_USE Status store_gaps(Context *context, Store *store, Gaps *gaps);

/* Of the latest run with --shard, the shares that no run in the store has begun. */
typedef struct AbsentShards {
    int32_t *items; /* from 1, ascending; only the first few thousand */
    size_t count;
    size_t shard_count; /* 0 if no run had --shard */
    const char *advice; /* a sentence on how to finish the store */
} AbsentShards;

MUST_USE Status store_absent_shards(Context *context, Store *store, AbsentShards *shards);

#endif
