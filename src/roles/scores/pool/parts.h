/* A suite's tree of benchmarks, and the steps that weigh and average it. */
#ifndef ASSAY_ROLES_SCORES_POOL_PARTS_H
#define ASSAY_ROLES_SCORES_POOL_PARTS_H

#include "base/dictionary.h"
#include "roles/scores/pool.h"

/* A benchmark, a group of them, or the whole suite. */
typedef struct Benchmark {
    BenchmarkStatement stated;
    size_t *items;   /* among the tasks of all the scores; of a group, those that it pools */
    int32_t *strata; /* by item, of a group */
    size_t item_count;
    struct Benchmark *group;
    struct Benchmark **members;
    size_t member_count;
    size_t member_capacity;
    bool is_weighed; /* by --task-weights */
} Benchmark;

typedef struct Pool {
    Context *context;
    const ScoresOptions *options;
    NameFilter *filter;
    Scores *all;
    Dictionary names;
    Benchmark *benchmarks; /* by code of name */
    Benchmark whole;
    TextList unaveraged_totals;
} Pool;

/* The flags overrule the logs. Items count alike throughout, but groups stay one task each. */
MUST_USE Status pool_weigh_as_asked(Pool *pool, Benchmark *top);

/* The scores of `top` and of all within it, with a note of what its average leaves out. */
MUST_USE Status pool_score(Pool *pool, Benchmark *top, Scores *scores);

#endif
