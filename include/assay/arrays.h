/* Single statistics on plain arrays, by the code that the analyses use. */
#ifndef ASSAY_ARRAYS_H
#define ASSAY_ARRAYS_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In these calls a name is one that `assay list` shows, and `level` is a confidence level such as
 * 0.95. */

/* The interval for a proportion. A NULL `method` means the default of `assay interval`. */
ASSAY_API ASSAY_MUST_USE assay_status assay_proportion(uint64_t successes, uint64_t trials,
                                                       const char *method, double level,
                                                       assay_estimate *estimate,
                                                       assay_error *error);

/* A metric on one test set, with its default interval. Classes are the whole numbers from 0, and of
 * two classes 1 is the positive one. `predicted` holds what the metric needs: values, classes, or
 * the positive class's scores or probabilities. `weights` may be NULL. */
ASSAY_API ASSAY_MUST_USE assay_status assay_metric(const char *metric, const double *actual,
                                                   const double *predicted, const double *weights,
                                                   size_t count, double level,
                                                   assay_estimate *estimate, assay_error *error);

typedef struct assay_test_result {
    assay_estimate difference; /* a - b */
    double statistic;
    double p;             /* two-sided */
    const char *reason;   /* why `p` is NaN, else NULL; static */
    uint64_t reserved[8]; /* room for later releases' fields */
} assay_test_result;

/* Tests two models' paired scores. Where they come from folds, `folds` is the number in each repeat
 * and the scores run repeat by repeat; otherwise it is 0. A NULL `test` means the one that `assay
 * compare` would choose. A test that draws at random uses the seed 1. */
ASSAY_API ASSAY_MUST_USE assay_status assay_paired_test(const char *test, const double *a,
                                                        const double *b, size_t count, size_t folds,
                                                        double level, assay_test_result *result,
                                                        assay_error *error);

typedef struct assay_splits assay_splits;

/* Splits `row_count` rows by a plan such as "cv:folds=5". Any of the arrays may be NULL; those
 * given are copied. Rows are stratified by `classes` (codes from 0) or else by `values`, the rows
 * of one of `groups` (codes from 0) stay together, and `times` orders the plan "time". */
ASSAY_API ASSAY_MUST_USE assay_status assay_splits_new(const char *plan, size_t row_count,
                                                       const int32_t *classes, const double *values,
                                                       const int32_t *groups, const double *times,
                                                       uint64_t seed, assay_splits **splits,
                                                       assay_error *error);

ASSAY_API size_t assay_splits_count(const assay_splits *splits);

typedef enum assay_part { ASSAY_TRAINING = 0, ASSAY_VALIDATION = 1, ASSAY_TEST = 2 } assay_part;

/* The rows in one part of a split, ascending. They are valid until the next call on `splits`. */
ASSAY_API ASSAY_MUST_USE assay_status assay_splits_rows(assay_splits *splits, size_t index,
                                                        assay_part part, const int32_t **rows,
                                                        size_t *count, assay_error *error);

ASSAY_API void assay_splits_free(assay_splits *splits);

#ifdef __cplusplus
}
#endif

#endif
