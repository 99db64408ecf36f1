/* Intervals that come of a test: the differences that it does not reject. */
#include "infer/tests/tests.h"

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
