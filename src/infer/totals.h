/* Intervals and unpaired tests for models that are each known only by one figure. All are O(1). */
#ifndef ASSAY_INFER_TOTALS_H
#define ASSAY_INFER_TOTALS_H

#include "data/results.h"
#include "infer/method.h"

/* Value +- t se, on count - 1 degrees of freedom, or infinitely many without a count. A proportion
 * gets Wilson's interval, and any other figure none. */
Estimate total_interval(const Total *total, Scale scale, double level);

/* `two-proportions` if all are proportions, else `welch`. O(count). */
const Method *totals_test(const Total *totals, size_t count);

/* Of a - b, taken as independent: Welch's t test from standard errors, each taken on the side
 * that faces the other total if they are asymmetric (MOVER); or the test `two-proportions`.
 * The estimate's method names the test. Otherwise p is NaN, with a reason. */
Inference totals_difference(const Total *a, const Total *b, Scale scale, double level);

#endif
