/* Refits: what training the learners again, on splits other than the plan's, showed of how their
 * scores vary from sample to sample. */
#ifndef ASSAY_DATA_REFITS_H
#define ASSAY_DATA_REFITS_H

#include "data/sampling_design.h"

typedef enum RefitKind {
    REFITS_NONE,
    REFITS_IN_HALVES, /* the plan within random halves of the rows */
    REFITS_NESTED,    /* cross-validation within each training set of another */
    REFITS_IN_FOLDS   /* cross-validation beside leave-one-out; its folds are then the tasks */
} RefitKind;

enum { HALF_COUNT = 40, NESTED_FOLDS = 5, NESTED_REPEATS = 25, REFIT_FOLDS = 10 };
enum { MIN_NESTED_UNITS = 2 * NESTED_FOLDS }; /* a fold needs two for a variance */

/* One model's, of the metric that is compared. */
typedef struct ModelRefits {
    const char *model;

    /* NULL if the learner failed. In halves it is [split][half], and halves 2i and 2i + 1 share no
     * row. Nested, it is [repeat][tested fold][fold also held out], and where the two are one that
     * is the outer model's. */
    const double *values;
    const double *influence; /* nested: [repeat][row], on the outer model's value in its fold */
    double left_out;         /* in folds: the value by leave-one-out */
} ModelRefits;

typedef struct Refits {
    RefitKind kind;
    size_t split_count;
    const ModelRefits *models;
    size_t model_count;

    /* Of nested ones. */
    const uint8_t *folds; /* [repeat][row] */
    size_t row_count;
    SamplingDesign rows;
} Refits;

/* NULL if there is no model of that name. */
const ModelRefits *refits_of_model(const Refits *refits, const char *model);

/* Whether leaving out one of so many groups is itself cross-validation with few folds, and so needs
 * no other. */
static inline bool groups_are_folds(size_t group_count) {
    return group_count > 0 && group_count <= REFIT_FOLDS;
}

/* The cross-validation that goes with leave-one-out on `unit_count` rows or groups. */
Resampling refit_resampling(size_t row_count, size_t unit_count);

/* Whether these are many folds of one row each. */
bool resampling_leaves_one_out(const Resampling *resampling);

#endif
