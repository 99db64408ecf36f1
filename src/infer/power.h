/* The power of a two-sided t test, and the smallest difference that a test could have seen. */
#ifndef ASSAY_INFER_POWER_H
#define ASSAY_INFER_POWER_H

#include "infer/test.h"

#define USUAL_POWER 0.8

/* The true difference, in standard errors, that a test at significance `alpha` finds with the
 * chance `power`. */
double detectable_shift(double df, double alpha, double power);

/* That shift in the scores' own unit. NaN if the result has no standard error. */
double detectable_difference(const TestResult *result, double shift);

/* A planned t test of two models. Unpaired, a count of items is each model's own. */
typedef struct PlannedTest {
    double deviation; /* of an item's difference; unpaired, of one model's score on an item */
    bool unpaired;
    double cluster_size;  /* the mean; 1 without clusters */
    double design_effect; /* how many times the variance is that of independent items */
    double alpha;
    double power;
} PlannedTest;

/* These two are NaN for fewer than two items, or clusters. */
double planned_power(const PlannedTest *test, double difference, double items);
double planned_difference(const PlannedTest *test, double items);

/* The fewest items, in whole clusters, that reach the power. Infinite past 1e15. */
double planned_items(const PlannedTest *test, double difference);

#endif
