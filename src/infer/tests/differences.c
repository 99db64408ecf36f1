/* Paired differences, and the t test of their mean. */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include "base/moments.h"
#include "base/processor.h"
#include "infer/ranks.h"
#include <math.h>

/* Whether there is a value that every difference could be, rounding aside. */
static bool never_varies(const Samples *samples) {
    double low = -INFINITY;
    double high = INFINITY;
    for (size_t task = 0; task < samples->count && low <= high; task++) {
        const double difference = samples->a[task] - samples->b[task];
        const double slack = rounding_slack(samples->a[task], samples->b[task]);
        low = difference - slack > low ? difference - slack : low;
        high = difference + slack < high ? difference + slack : high;
    }
    return low <= high;
}

KERNEL void subtract(const double *a, const double *b, size_t count, double *restrict values) {
    for (size_t task = 0; task < count; task++) {
        const double difference = a[task] - b[task];
        values[task] = fabs(difference) <= rounding_slack(a[task], b[task]) ? 0 : difference;
    }
}

WITH_AVX2 static void subtract_avx2(const double *a, const double *b, size_t count,
                                    double *values) {
    subtract(a, b, count, values);
}

Status differences_of(Context *context, const Samples *samples, Differences *differences) {
    double *values;
    NEW_UNSET(context->arena, values, samples->count);
    if (HAS_AVX2()) {
        subtract_avx2(samples->a, samples->b, samples->count, values);
    } else {
        subtract(samples->a, samples->b, samples->count, values);
    }
    const Moments moments = moments_of(values, samples->count);
    *differences = (Differences){.values = values,
                                 .mean = moments.mean,
                                 .deviation = never_varies(samples) ? 0 : moments.deviation};
    return ASSAY_OK;
}

void student_conclude(StudentMean estimate, Scale scale, double level, TestResult *result) {
    if (!isfinite(estimate.mean) || !isfinite(estimate.standard_error)) {
        *result = test_undefined(result->test, "the scores are too large to subtract");
        return;
    }
    result->difference =
        estimate_undefined(estimate.method, "the difference never varies, so its error is unknown");
    result->difference.value = result->direction = estimate.mean;
    result->df = estimate.df;
    if (estimate.standard_error > 0) {
        const double reach =
            -student_quantile((1 - level) / 2, estimate.df) * estimate.standard_error;
        const double widest = scale.maximum - scale.minimum; /* fmin and fmax ignore a NaN */
        result->difference.low = fmax(estimate.mean - reach, -widest);
        result->difference.high = fmin(estimate.mean + reach, widest);
        result->difference.reason = NULL;
        result->standard_error = estimate.standard_error;
        result->statistic = estimate.mean / estimate.standard_error;
        result->p = 2 * student_upper(fabs(result->statistic), estimate.df);
    } else if (estimate.mean == 0) {
        result->statistic = 0;
        result->p = 1;
    } else {
        result->zero_variance = true;
        result->reason = "the difference never varies, which leaves no t statistic";
    }
}

void replace_p_value(double statistic, double p, double direction, TestResult *result) {
    result->statistic = statistic;
    result->p = fmin(p, 1);
    result->direction = direction;
    result->reason = NULL;
    result->zero_variance = false;
}
