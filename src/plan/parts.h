/* Turning labels on rows into the parts of a Split, and measuring a series of splits. */
#ifndef ASSAY_PLAN_PARTS_H
#define ASSAY_PLAN_PARTS_H

#include "plan/units.h"

enum { PART_TRAINING, PART_VALIDATION, PART_TEST, PART_UNUSED, PART_COUNT };

/* `parts` is by unit. */
MUST_USE Status split_by_part(Arena *arena, const Units *units, const uint8_t *parts, Split *split);

/* Tests the rows of one fold and trains on the rest. With NULL `folds`, each row is a fold. */
MUST_USE Status split_by_fold(Arena *arena, const int32_t *folds, size_t row_count, size_t fold,
                              Split *split);

/* The `get` of a plan whose state is its one Split. */
MUST_USE Status stored_split_get(Arena *arena, const Splits *splits, size_t index, Split *split);

/* For plans in which each repeat tests every row once. Folds of one row each are pooled. */
void size_up_folds(size_t row_count, size_t folds, size_t repeats, Splits *splits);

/* For plans of one split a repeat, which it draws; `splits` must have its state. */
MUST_USE Status measure_repeats(Context *context, size_t row_count, size_t repeats, Splits *splits);

/* Ends a description with ", by group" and ", repeated 10 times" where they apply. */
MUST_USE Status describe_splits(Arena *arena, const char *name, const Units *units, size_t repeats,
                                Splits *splits);

#endif
