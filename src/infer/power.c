/* Power from the noncentral t distribution. */
#include "infer/power.h"

#include "base/cxx.h"
#include <math.h>

enum { BISECTIONS = 45 };

/* Past this critical value the noncentral t's series is slow, and the noise in the mean is nothing
 * beside that in the standard error. */
static const double HUGE_CRITICAL_VALUE = 300;

static double power_at(double shift, double critical, double freedom) {
    return 1 - noncentral_student_cdf(critical, freedom, shift) +
           noncentral_student_cdf(-critical, freedom, shift);
}

double detectable_shift(double freedom, double alpha, double power) {
    const double critical = -student_quantile(alpha / 2, freedom);
    if (isnan(critical)) {
        return NAN;
    }
    if (critical > HUGE_CRITICAL_VALUE) {
        return critical * sqrt(chi_square_quantile(power, freedom) / freedom);
    }
    double low = 0;
    double high = critical + 1;
    while (power_at(high, critical, freedom) < power) {
        high *= 2;
    }
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(power_at(middle, critical, freedom) < power ? &low : &high) = middle;
    }
    return high;
}

/* Passes and failures that differ by d on average disagree on a share d of items at least. That
 * puts the standard error near sqrt(d step) or above, however alike the models have looked. */
double detectable_difference(const TestResult *result, double shift) {
    if (isnan(result->standard_error)) {
        return NAN;
    }
    return shift * fmax(result->standard_error, shift * result->step);
}
