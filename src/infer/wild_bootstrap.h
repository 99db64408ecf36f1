/* The restricted wild cluster bootstrap-t (Cameron, Gelbach and Miller 2008) for a mean, or for the
 * difference of two, from cluster totals.
 *
 * Suppose the truth lies d below the estimate. A cluster's residual about that truth is
 * u = r + h d, for its residual r about the estimate and its share h of the weight. A draw gives
 * each u one of Webb's (2023) six weights v, and has t* = sum(v u) / sqrt(sum((v u - h sum(v
 * u))^2)). The numerator is linear in d, and what is under the root is quadratic. So five numbers
 * for each draw give the p-value of any d, and the test is inverted without drawing again. */
#ifndef ASSAY_INFER_WILD_BOOTSTRAP_H
#define ASSAY_INFER_WILD_BOOTSTRAP_H

#include "base/context.h"

enum { WILD_SIDES = 2 };

/* A difference of two means has two sides, of which the second is negated. A mean has one. */
typedef struct WildCluster {
    double residual[WILD_SIDES]; /* over the root of the sum of the clusters' squared residuals */
    double share[WILD_SIDES];    /* of the side's weight */
} WildCluster;

typedef struct WildSample {
    const WildCluster *clusters;
    size_t count;
    size_t sides;
    double part[WILD_SIDES]; /* of a shift in the difference, that falls on each side */
} WildSample;

/* The random weights, which depend only on the seed, so that all pairs can share them. */
typedef struct WildWeights {
    const float *values;
    size_t rows; /* weights in each draw */
    size_t draws;
} WildWeights;

/* Enough for any sample with up to `cluster_count` clusters. */
MUST_USE Status wild_weights_draw(Context *context, size_t cluster_count, size_t draws,
                                  WildWeights *weights);

typedef struct WildDraws {
    const struct DrawBlock *blocks;
    size_t draws;
} WildDraws;

/* The result does not depend on the clusters' order. O(clusters + draws min(clusters, 32)). */
MUST_USE Status wild_bootstrap(Arena *arena, const WildSample *sample, const WildWeights *weights,
                               WildDraws *draws);

/* (1 + the draws with |t*| >= |d|) / (1 + draws), for d in the unit of the residuals. O(draws). */
double wild_p_value(const WildDraws *draws, double d);

static inline double wild_residual(const WildCluster *cluster) {
    return cluster->residual[0] + cluster->residual[1];
}

/* How far the cluster's residual moves with the truth. */
static inline double wild_leverage(const WildSample *sample, const WildCluster *cluster) {
    return sample->part[0] * cluster->share[0] + sample->part[1] * cluster->share[1];
}

#endif
