/* Power from the noncentral t distribution. */
#include "infer/power.h"

#include "base/cxx.h"
#include <float.h>
#include <math.h>

enum { BISECTIONS = 45 };

/* Past this critical value the noncentral t's series is slow, and the noise in the mean is nothing
 * beside that in the standard error. */
static const double HUGE_CRITICAL_VALUE = 300;

/* A shift of this many critical values is never missed, and the series would be slow to say so. */
static const double SURE_SHIFT = 40;

static const double MAX_ITEMS = 1e15;

/* Fitted by simulation. Past so many items or clusters, it is under half a point of power. */
static const double SKEW_COST = 0.6;
static const double MAX_SKEWED_UNITS = 200;

/* Fitted by simulation. What an AUC's default tests allow for a small class costs as much as having
 * so many fewer rows of it, and its interval has the further error of so many misplaced rows. */
static const double RARE_ROWS_LOST = 4;
static const double RARE_ROWS_MISPLACED = 0.5;

/* Plackett's identity makes it the integral of the density over the correlation, here by Simpson's
 * rule. */
double binormal_covariance(double a, double b, double correlation) {
    enum { STEPS = 32 };
    const double x = normal_quantile(a);
    const double y = normal_quantile(b);
    const double step = correlation / 2 / STEPS;
    double sum = 0;
    for (int i = 0; i <= STEPS; i++) {
        const double r = i * step;
        const double density = exp(-(x * x - 2 * r * x * y + y * y) / (2 * (1 - r * r))) /
                               (2 * M_PI * sqrt(1 - r * r));
        sum += density * (i == 0 || i == STEPS ? 1 : 2 + 2 * (i % 2));
    }
    return sum * step / 3;
}

static double power_at(double shift, double critical, double df) {
    return 1 - noncentral_student_cdf(critical, df, shift) +
           noncentral_student_cdf(-critical, df, shift);
}

double detectable_shift(double df, double alpha, double power) {
    const double critical = -student_quantile(alpha / 2, df);
    if (isnan(critical)) {
        return NAN;
    }
    if (critical > HUGE_CRITICAL_VALUE) {
        return critical * sqrt(chi_square_quantile(power, df) / df);
    }
    double low = 0;
    double high = critical + 1;
    while (power_at(high, critical, df) < power) {
        high *= 2;
    }
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(power_at(middle, critical, df) < power ? &low : &high) = middle;
    }
    return high;
}

/* Passes and failures that differ by d on average disagree on a share d of items at least. That
 * puts the standard error near sqrt(d step) or above, however alike the models have looked. */
double detectable_difference(const Inference *result, double shift) {
    if (isnan(result->standard_error)) {
        return NAN;
    }
    return shift * fmax(result->standard_error, shift * result->step);
}

/* For a test of AUCs they are Welch's, with one spread in both classes. */
static double planned_df(const PlannedTest *test, double items) {
    const double p = test->prevalence;
    const double share =
        p > 0 && !test->is_interval ? p * (1 - p) / (pow(p, 3) + pow(1 - p, 3)) : 1;
    const double df = share * items / test->cluster_size - 1;
    return df < 1 ? NAN : fmax(df * (1 - test->df_loss), 1) * (test->unpaired ? 2 : 1);
}

/* Even n normal values show some skew, of variance 6 (n - 2) / ((n + 1) (n + 3)), and the default
 * tests allow for it. On average that costs as much as a standard error this many times as large.
 */
static double cost_of_skew(const PlannedTest *test, double items) {
    const double n = planned_df(test, items) + 1;
    if (!test->allows_for_skew || !(n <= MAX_SKEWED_UNITS)) {
        return 1;
    }
    return 1 - student_quantile(test->alpha / 2, n - 1) * SKEW_COST * (n - 2) / ((n + 1) * (n + 3));
}

static double planned_error(const PlannedTest *test, double items) {
    const double plain =
        test->deviation * sqrt(test->design_effect * (test->unpaired ? 2 : 1) / items);
    const double rare = test->prevalence > 0 && test->allows_for_skew
                            ? items * fmin(test->prevalence, 1 - test->prevalence)
                            : INFINITY;
    if (test->is_interval) {
        return hypot(plain, RARE_ROWS_MISPLACED / rare);
    }
    return plain * cost_of_skew(test, items) * sqrt(1 + RARE_ROWS_LOST / rare) *
           (1 + test->excess * sqrt(fmin(test->pilot_items / items, 1)));
}

void plan_as_tested(const Inference *pilot, double items, bool lasts, PlannedTest *test) {
    const double ratio = pilot->standard_error / planned_error(test, items);
    if (ratio > 0) {
        test->df_loss = pilot->df > 0 ? 1 - pilot->df / planned_df(test, items) : 0;
        test->design_effect *= lasts ? ratio * ratio : 1;
        test->excess = lasts ? 0 : ratio - 1;
        test->pilot_items = items;
        test->counts_passes = pilot->step > 0;
    }
}

double planned_power(const PlannedTest *test, double difference, double items) {
    const double df = planned_df(test, items);
    const double critical = -student_quantile(test->alpha / 2, df);
    const double least = test->counts_passes ? sqrt(difference / items) : 0;
    const double shift = difference / fmax(planned_error(test, items), least);
    if (isnan(critical) || isnan(shift)) {
        return NAN;
    }
    if (shift > SURE_SHIFT * fmax(critical, 1)) {
        return 1;
    }
    if (critical > HUGE_CRITICAL_VALUE) {
        return 1 - chi_square_upper(df * pow(shift / critical, 2), df);
    }
    return power_at(shift, critical, df);
}

double planned_difference(const PlannedTest *test, double items) {
    const Inference planned = {.standard_error = planned_error(test, items),
                               .step = test->counts_passes ? 1 / items : 0};
    return detectable_difference(
        &planned, detectable_shift(planned_df(test, items), test->alpha, test->power));
}

static bool clusters_suffice(const PlannedTest *test, double difference, double clusters) {
    return planned_power(test, difference, clusters * test->cluster_size) >= test->power;
}

double planned_items(const PlannedTest *test, double difference) {
    double too_few = 1;
    double enough = 2;
    while (!clusters_suffice(test, difference, enough)) {
        too_few = enough;
        enough *= 2;
        if (enough * test->cluster_size > MAX_ITEMS) {
            return INFINITY;
        }
    }
    while (enough - too_few > 1) {
        const double middle = floor((too_few + enough) / 2);
        *(clusters_suffice(test, difference, middle) ? &enough : &too_few) = middle;
    }
    return ceil(enough * test->cluster_size * (1 - DBL_EPSILON));
}
