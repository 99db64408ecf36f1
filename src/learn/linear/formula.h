/* Weighted sums of a design's columns: the model of both `linear` and `logistic`. */
#ifndef ASSAY_LEARN_LINEAR_FORMULA_H
#define ASSAY_LEARN_LINEAR_FORMULA_H

#include "learn/design.h"

typedef struct Formula {
    Design design;
    size_t equation_count;
    double *coefficients; /* by equation: the intercept, then one for each column */
} Formula;

/* For `prepare`: refuses a data set that is too large to solve. */
MUST_USE Status formula_check_size(Context *context, const Dataset *dataset, const char *learner);

/* `lambda` on the scale of a mean loss, kept finite. */
static inline double design_penalty(const Design *design, double lambda) {
    const double greatest = 1e100;
    return __builtin_fmin(lambda / design->total_weight, greatest);
}

/* Narrows a design to the columns that are kept. */
MUST_USE Status design_keep(Arena *arena, Design *design, const bool *is_kept);

/* As design_fill_block, after a column of ones. */
void design_fill_terms(const Design *design, const int32_t *rows, size_t count, double *block);

/* Writes each row's sums, one for each equation; rows are `stride` numbers apart. */
MUST_USE Status formula_apply(Context *context, const Formula *formula, const int32_t *rows,
                              size_t count, size_t stride, double *sums);

/* Fills in the terms, in the features' own units. `target` is how the sums are standardised. */
MUST_USE Status formula_describe(Arena *arena, const Formula *formula, const DesignColumn *target,
                                 Description *description);

#endif
