/* What data sets and predictions share in telling classes from quantities. */
#ifndef ASSAY_ROLES_PROBLEM_H
#define ASSAY_ROLES_PROBLEM_H

#include "data/dataset.h"

/* The distinct values of a column, if they are a few whole numbers. */
typedef struct WholeNumbers {
    bool are_few;
    size_t count;
    double values[MAX_CLASS_NUMBERS];
} WholeNumbers;

WholeNumbers whole_numbers(const double *values, size_t count);

/* A few whole numbers, each of which recurs on average. */
static inline bool look_like_classes(const WholeNumbers *seen, size_t row_count) {
    return seen->are_few && row_count >= 2 * seen->count;
}

/* Of a numeric column: "dates", "percentages" or "plain numbers". */
const char *column_unit(const Column *column);

#endif
