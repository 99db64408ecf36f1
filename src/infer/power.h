/* The power of a two-sided t test, and the smallest difference that a test could have seen. */
#ifndef ASSAY_INFER_POWER_H
#define ASSAY_INFER_POWER_H

#include "infer/test.h"

#define USUAL_POWER 0.8

/* The noncentrality d at which a two-sided t test at significance `alpha` has the `power`: the root
 * of P(|T(df, d)| > t(df, 1 - alpha / 2)) = power, by 45 bisections. NaN unless df > 0. */
double detectable_shift(double df, double alpha, double power);

/* The minimum detectable effect: that shift times the standard error. NaN if the result has no
 * standard error. */
double detectable_difference(const Inference *result, double shift);

/* A planned t test of two models. Unpaired, a count of items is each model's own. */
typedef struct PlannedTest {
    double deviation; /* of an item's difference; unpaired, of one model's score on an item */
    bool unpaired;
    double cluster_size;  /* the mean; 1 without clusters */
    double design_effect; /* how many times the variance is that of independent items */
    double alpha;
    double power;
    bool allows_for_skew; /* as the default tests do; a pilot's own allowance is in `excess` */

    double prevalence; /* of an AUC, whose test rests on the rarer class's rows; else 0 */
    bool is_interval;  /* of one AUC: a difference is its half-width, reached with a power of 0.5 */

    /* How the test of a pilot departs from that t test; all 0 without one. */
    double pilot_items;
    double excess;  /* its standard error is 1 + this times as large, which fades as 1 / root n */
    double df_loss; /* the share of the degrees of freedom that it lacks; below 0 if it has more */
    bool counts_passes; /* so a difference d has a standard error of root(d / n) at least */
} PlannedTest;

/* Of two AUCs on the same rows, the covariance of a row's placements, if each model's scores are
 * normal with one spread in both classes, and the models' have this correlation within a class:
 * P2(z_a, z_b; correlation / 2) - a b, for the bivariate normal P2 and each AUC's normal deviate.
 * With a = b and a correlation of 1 it is a variance, which is times 1/m + 1/n that of the AUC. */
double binormal_covariance(double a, double b, double correlation);

/* Makes the plan, at the pilot's number of items, the test that the pilot got. With `lasts`, the
 * change in the standard error is a design effect, which more items do not remove. */
void plan_as_tested(const Inference *pilot, double items, bool lasts, PlannedTest *test);

/* Power and the minimum detectable effect of n items, with the standard error
 * deviation x sqrt(design_effect / n), or sqrt(2) times that unpaired, and one degree of freedom
 * less than there are clusters on each side. NaN for fewer than two items, or clusters. O(1). */
double planned_power(const PlannedTest *test, double difference, double items);
double planned_difference(const PlannedTest *test, double items);

/* The sample size n: the fewest items, in whole clusters, that reach the power. Infinite past
 * 1e15. O(log n). */
double planned_items(const PlannedTest *test, double difference);

#endif
