/* Keeping an interval to what its test says: the differences that the test does not reject. */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include <math.h>

enum { MAX_STEPS = 200 };

/* Of a statistic, how near to the critical value is near enough. */
static const double CLOSE = 1e-12;

/* The Illinois form of false position, which halves the bracket while an end is infinite. */
double lowest_accepted(ScoreStatistic statistic, const void *counts, double estimate,
                       double critical) {
    double rejected = -1;
    double accepted = estimate;
    double excess = INFINITY;
    double shortfall = critical;
    bool rejected_last = false;
    for (int step = 0; step < MAX_STEPS; step++) {
        const double share = isinf(excess) ? 0.5 : shortfall / (shortfall + excess);
        const double point = accepted + share * (rejected - accepted);
        if (!(rejected < point && point < accepted)) {
            return point;
        }
        const double beyond = statistic(counts, point) - critical;
        if (fabs(beyond) < CLOSE) {
            return point;
        }
        if (beyond > 0) {
            shortfall /= rejected_last ? 2 : 1;
            rejected = point;
            excess = beyond;
        } else {
            excess /= rejected_last ? 1 : 2;
            accepted = point;
            shortfall = -beyond;
        }
        rejected_last = beyond > 0;
    }
    return rejected;
}

static bool bears_out(const Inference *result, double level) {
    const Estimate *difference = &result->estimate;
    if (!is_significant(result->p, level)) {
        return !(difference->low > 0 || difference->high < 0);
    }
    return result->direction > 0 ? !(difference->low <= 0) : !(difference->high >= 0);
}

void withhold_unbacked_interval(double level, Inference *result) {
    if (!isnan(result->p) && !bears_out(result, level)) {
        result->estimate = estimate_without_bounds(
            result->estimate.value, result->estimate.method,
            "the test is not of the mean difference, and does not bear out that mean's interval");
    }
}

void reconcile_interval(Scale scale, double level, Inference *result) {
    Estimate *difference = &result->estimate;
    if (result->p < 1 && difference->value * copysign(1, result->direction) > 0 &&
        !bears_out(result, level)) {
        const double share = 1 - critical_value(level, INFINITY) / -normal_quantile(result->p / 2);
        const double widest = scale.maximum - scale.minimum; /* fmin and fmax ignore a NaN */
        *(difference->value > 0 ? &difference->low : &difference->high) =
            fmax(fmin(share * difference->value, widest), -widest);
    }
    withhold_unbacked_interval(level, result);
}
