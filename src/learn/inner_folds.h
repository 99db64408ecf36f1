/* Folds within a training set, for a learner that validates itself. Rows of one group, or near in
 * time, resemble each other: dealt at random, they would reward a model for remembering them. */
#ifndef ASSAY_LEARN_INNER_FOLDS_H
#define ASSAY_LEARN_INNER_FOLDS_H

#include "data/dataset.h"

enum { LEARNER_FOLDS = 5 };

/* These two give each of `rows` a fold. Without groups, or times, all are in fold 0. */

/* Whole groups, dealt out in the order in which they appear. */
MUST_USE Status fold_by_group(Arena *arena, const Dataset *dataset, const int32_t *rows,
                              size_t count, uint8_t *folds);

/* Periods of like size, the latest first. Equal times share a fold. */
MUST_USE Status fold_by_time(Arena *arena, const Dataset *dataset, const int32_t *rows,
                             size_t count, uint8_t *folds);

/* Whether holding out any one fold leaves some of the rows to train on. */
bool folds_differ(const uint8_t *folds, size_t count);

#endif
