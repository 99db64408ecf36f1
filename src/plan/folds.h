/* Repeated k-fold splits, which the plans cv and 5x2 share. */
#ifndef ASSAY_PLAN_FOLDS_H
#define ASSAY_PLAN_FOLDS_H

#include "plan/plan.h"

typedef struct FoldSettings {
    int64_t folds;
    int64_t repeats;
    bool stratify;
} FoldSettings;

/* A Plan's two functions, with FoldSettings. */
MUST_USE Status folds_make(Context *context, const Population *population, const void *settings,
                           Splits *splits);
MUST_USE Status folds_get(Arena *arena, const Splits *splits, size_t index, Split *split);

#endif
