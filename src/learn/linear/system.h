/* A least-squares problem, and its solutions. Matrices are stored column by column. */
#ifndef ASSAY_LEARN_LINEAR_SYSTEM_H
#define ASSAY_LEARN_LINEAR_SYSTEM_H

#include "learn/design.h"

/* A design's columns and then the target, each row times the root of its share of the weight. If
 * there are more rows than columns, they give way to a triangle that has the same sums of products,
 * but for the penalty, which is added to each column's square. */
typedef struct System {
    double *cells;
    size_t height;
    size_t width; /* not counting the target */
    double penalty;
} System;

static inline double *system_column(const System *system, size_t column) {
    return system->cells + column * system->height;
}

/* Whether X'X is the quicker way to the triangle, for so many rows and columns. */
static inline bool gram_pays(size_t rows, size_t columns) {
    const size_t fewest_products = 200000;
    return rows >= columns && rows * columns * columns >= fewest_products;
}

/* Without a `target`, that column means nothing. */
MUST_USE Status system_build(Context *context, const Design *design, const DesignColumn *target,
                             double penalty, System *system);

typedef struct Solution {
    double *coefficients;
    double df;            /* the rank, or under a penalty the trace of the hat matrix */
    bool *is_independent; /* unpenalised: by column, `df` of them that span the rest */
} Solution;

/* Minimises the squared residuals plus the penalty times the squared coefficients. Of solutions
 * that are equally good, it gives the shortest. It may overwrite the system. */
MUST_USE Status system_solve(Context *context, System *system, Solution *solution);

#endif
