/* A least-squares problem, and its solutions. Matrices are stored column by column. */
#ifndef ASSAY_LEARN_LINEAR_SYSTEM_H
#define ASSAY_LEARN_LINEAR_SYSTEM_H

#include "learn/design.h"

/* A design's columns and then the target, each row times the root of its share of the weight. If
 * there are more rows than columns, they give way to the triangle of their QR decomposition, which
 * has the same sums of products. */
typedef struct System {
    double *cells;
    size_t height;
    size_t width; /* not counting the target */
} System;

static inline double *system_column(const System *system, size_t column) {
    return system->cells + column * system->height;
}

/* Without a `target`, that column is 0. */
MUST_USE Status system_build(Context *context, const Design *design, const DesignColumn *target,
                             System *system);

typedef struct Solution {
    double *coefficients;
    double df;            /* the rank, or under a penalty the trace of the hat matrix */
    bool *is_independent; /* unpenalised: by column, `df` of them that span the rest */
} Solution;

/* Minimises the squared residuals plus `penalty` times the squared coefficients. Of solutions that
 * are equally good, it gives the shortest. It may overwrite the system. */
MUST_USE Status system_solve(Context *context, System *system, double penalty, Solution *solution);

#endif
