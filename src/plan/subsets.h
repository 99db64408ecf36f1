/* Splits whose training sets are cut down, for a learning curve. */
#ifndef ASSAY_PLAN_SUBSETS_H
#define ASSAY_PLAN_SUBSETS_H

#include "plan/plan.h"

/* One of the two is 0. */
typedef struct SubsetSize {
    double share; /* of each training set's distinct rows */
    size_t rows;
} SubsetSize;

/* `whole`, which is borrowed, with the same test sets. A smaller size's rows are among a larger's.
 * Subsets are stratified and keep groups whole; under a time plan they are the latest rows. */
MUST_USE Status splits_cut_down(Context *context, const Population *population, const Splits *whole,
                                SubsetSize size, Splits *cut);

#endif
