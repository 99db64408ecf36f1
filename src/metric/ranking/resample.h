/* Drawing bootstrap samples as weights, so that rows are never sorted again. */
#ifndef ASSAY_METRIC_RANKING_RESAMPLE_H
#define ASSAY_METRIC_RANKING_RESAMPLE_H

#include "base/bootstrap.h"
#include "metric/ranking/ranking.h"

#define RANKING_PURPOSE "ranking bootstrap"

/* What is drawn: rows within their stratum, or clusters in a single one. */
typedef struct DrawPool {
    const ScoredRows *rows;
    size_t stratum_count;
    size_t *starts;  /* by stratum, and one more */
    int32_t *places; /* by row: where the row or its cluster is counted */
} DrawPool;

/* The strata are the two sides if `class_count` is 0. */
MUST_USE Status draw_pool_make(Arena *arena, const ScoredRows *rows, size_t class_count,
                               DrawPool *pool);

/* Each row's weight times how often it is drawn. */
MUST_USE Status draw_weights(Arena *arena, const DrawPool *pool, Random *random, double **weights);

#endif
