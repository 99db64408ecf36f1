/* Means and standard deviations, in two passes on values scaled by a power of two. */
#include "base/moments.h"

#include <math.h>

/* A factor that brings `magnitude` near 1, and so changes no digit of what it scales. */
static double unit_scale(double magnitude) {
    enum { LARGEST_SAFE_EXPONENT = 1000 };
    int exponent = 0;
    frexp(magnitude, &exponent);
    return ldexp(1, (int)fmax(-LARGEST_SAFE_EXPONENT, fmin(-exponent, LARGEST_SAFE_EXPONENT)));
}

static Moments count_and_range(const double *values, size_t count) {
    Moments moments = {.mean = NAN, .deviation = NAN, .least = INFINITY, .greatest = -INFINITY};
    for (size_t i = 0; i < count; i++) {
        moments.count += isnan(values[i]) ? 0U : 1U;
        moments.least = values[i] < moments.least ? values[i] : moments.least;
        moments.greatest = values[i] > moments.greatest ? values[i] : moments.greatest;
    }
    if (moments.count == 0) {
        moments.least = moments.greatest = NAN;
    }
    return moments;
}

Moments moments_of(const double *values, size_t count) {
    Moments moments = count_and_range(values, count);
    if (!isfinite(moments.least) || !isfinite(moments.greatest)) {
        moments.mean = moments.least + moments.greatest;
        return moments;
    }
    if (moments.least == moments.greatest) {
        moments.mean = moments.least;
        moments.deviation = moments.count > 1 ? 0 : NAN;
        return moments;
    }
    const double scale = unit_scale(fmax(fabs(moments.least), fabs(moments.greatest)));
    Sum sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum_add(&sum, isnan(values[i]) ? 0 : values[i] * scale);
    }
    const double mean = sum_total(sum) / (double)moments.count;
    Sum squares = {0};
    for (size_t i = 0; i < count; i++) {
        const double distance = isnan(values[i]) ? 0 : values[i] * scale - mean;
        sum_add(&squares, distance * distance);
    }
    moments.mean = mean / scale;
    moments.deviation = sqrt(sum_total(squares) / (double)(moments.count - 1)) / scale;
    return moments;
}
