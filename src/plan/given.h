/* Splits that a calling program made, as a plan. It is in no catalog, since no text can spell it.
 */
#ifndef ASSAY_PLAN_GIVEN_H
#define ASSAY_PLAN_GIVEN_H

#include "plan/plan.h"

/* Rows are counted as in the input, of which some may not reach the data set. */
typedef struct GivenSplit {
    size_t input;
    Rows training;
    Rows test;
    size_t span; /* if not 0, it trains on all rows below this but its test rows, and lists none */
} GivenSplit;

typedef struct GivenSplitList {
    GivenSplit *items;
    size_t count;
    size_t capacity;
} GivenSplitList;

/* Checks the rows, which may come in any order, and copies them to the context's arena. */
MUST_USE Status given_splits_add(Context *context, GivenSplitList *list, size_t input,
                                 Rows training, Rows test);

/* The plan follows time if there are several splits, and each tests only rows after those that it
 * trains on. `list` is borrowed. */
MUST_USE Status given_plan_open(Context *context, const GivenSplitList *list, Spec *plan);

/* Gives a plan of given splits the data sets that its inputs became, which it borrows. It does
 * nothing to another plan. */
MUST_USE Status given_plan_bind(Arena *arena, const Dataset *datasets, size_t count, Spec *plan);

bool plan_is_given(const Spec *plan);

#endif
