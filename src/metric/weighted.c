/* Weighted means that stay right at any scale. */
#include "metric/weighted.h"

#include "base/moments.h"

#include <float.h>
#include <math.h>

double unit_of(const double *values, const double *weights, size_t count) {
    double largest = DBL_MIN;
    for (size_t row = 0; row < count; row++) {
        if (fabs(values[row]) > largest && weight_at(weights, row) > 0) {
            largest = fabs(values[row]);
        }
    }
    return ldexp(1, ilogb(fmin(largest, DBL_MAX)));
}

Estimate weighted_mean(const double *values, const double *weights, size_t count) {
    const double unit = unit_of(values, weights, count);
    const double shrink = 1 / unit;
    const double lighten = weights == NULL ? 1 : 1 / unit_of(weights, NULL, count);
    Sum total = {0};
    Sum mass = {0};
    for (size_t row = 0; row < count; row++) {
        if (row_counts(values, weights, row)) {
            const double weight = weight_at(weights, row) * lighten;
            sum_add(&total, weight * (values[row] * shrink));
            sum_add(&mass, weight);
        }
    }
    if (sum_total(mass) == 0) {
        return estimate_undefined(NULL, weights == NULL ? "there are no values"
                                                        : "every row has weight 0");
    }
    const double mean = sum_total(total) / sum_total(mass) * unit;
    if (!isfinite(mean)) {
        return estimate_undefined(NULL, "the values are too large to represent");
    }
    return (Estimate){.value = mean, .low = NAN, .high = NAN};
}
