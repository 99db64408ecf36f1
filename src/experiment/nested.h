/* The trials of nested cross-validation. A model trained without folds j and k serves as an inner
 * model of both outer folds, so a repeat takes one for each pair j <= k, and tests it on both. */
#ifndef ASSAY_EXPERIMENT_NESTED_H
#define ASSAY_EXPERIMENT_NESTED_H

#include "experiment/experiment.h"

enum { NESTED_PAIRS = NESTED_FOLDS * (NESTED_FOLDS + 1) / 2 };

typedef struct FoldPair {
    size_t first;
    size_t second;
} FoldPair;

/* Of a repeat's split. */
FoldPair nested_pair(size_t index);

MUST_USE Status nested_open(Arena *arena, const Refits *refits, Record *record);

/* Measures a trial's outputs on each of its folds. */
MUST_USE Status nested_measure(Context *context, const Refits *refits, const Record *record,
                               const Split *split, const double *outputs);

#endif
