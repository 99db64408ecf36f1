/* The power of a two-sided t test, and the smallest difference that a test could have seen. */
#ifndef ASSAY_INFER_POWER_H
#define ASSAY_INFER_POWER_H

#include "infer/test.h"

#define USUAL_POWER 0.8

/* The true difference, in standard errors, that a test at significance `alpha` finds with the
 * chance `power`. */
double detectable_shift(double freedom, double alpha, double power);

/* That shift in the scores' own unit. NaN if the result has no standard error. */
double detectable_difference(const TestResult *result, double shift);

#endif
