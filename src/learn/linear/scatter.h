/* The means and the centred sums of products of the features and the target. From them follow both
 * a design's encoding and its X'X, with one pass over the rows, which folds can share. */
#ifndef ASSAY_LEARN_LINEAR_SCATTER_H
#define ASSAY_LEARN_LINEAR_SCATTER_H

#include "learn/design.h"

/* A learner's `summary_size`. It is 0 for data that are too small or too wide to gain. */
size_t scatter_size(const Dataset *dataset);

/* As design_learn, and then design_standardise of `values`, which hold the target. It also gives
 * the design its `products`, unless a value is missing or has a square out of range. */
MUST_USE Status scatter_learn_design(Context *context, const Training *training, LevelCoding coding,
                                     const Column *values, Design *design, DesignColumn *target);

#endif
