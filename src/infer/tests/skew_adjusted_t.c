/* The paired or Welch t test, for skewed scores. A sample that has missed the long tail has both
 * its mean and its spread wrong, so on that side the critical value q becomes q (1 + q |g|), where
 * g is the skew of the mean. */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include <math.h>

static Status shape_of(Context *context, const Samples *samples, const double *values,
                       MeanError *found) {
    MeanSample sample = task_sample(samples, values);
    sample.wants_shape = true;
    return error_of_tasks(context, samples, &skew_adjusted_t_test, sample, found);
}

Status difference_skew(Context *context, const Samples *samples, double *skew) {
    MeanError a;
    if (!samples->unpaired) {
        Differences differences;
        TRY(differences_of(context, samples, &differences));
        TRY(shape_of(context, samples, differences.values, &a));
        *skew = differences.deviation > 0 ? a.skew : 0;
        return ASSAY_OK;
    }
    MeanError b;
    TRY(shape_of(context, samples, samples->a, &a));
    TRY(shape_of(context, samples, samples->b, &b));
    const double error = hypot(a.error, b.error);
    *skew = error > 0 ? a.skew * pow(a.error / error, 3) - b.skew * pow(b.error / error, 3) : 0;
    return ASSAY_OK;
}

static Status run_skew_adjusted_t(Context *context, const Samples *samples, TestResult *result) {
    TRY((samples->unpaired ? run_welch : run_paired_t)(context, samples, result));
    if (!(result->standard_error > 0)) {
        return ASSAY_OK;
    }
    double skew;
    TRY(difference_skew(context, samples, &skew));
    Estimate *difference = &result->difference;
    const double critical = critical_value(context->level, result->df);
    result->standard_error *= 1 + critical * fabs(skew); /* what is missed is on that side */
    const double reach = result->standard_error * critical;
    const double widest = samples->scale.maximum - samples->scale.minimum;
    difference->method = "skew-adjusted-t";
    if (skew > 0) {
        difference->high = fmin(difference->value + reach, widest);
    } else {
        difference->low = fmax(difference->value - reach, -widest);
    }
    if (skew * result->statistic < 0) { /* the q whose stretched value is the t statistic */
        result->statistic *= 2 / (1 + sqrt(1 - 4 * skew * result->statistic));
        result->p = 2 * student_upper(fabs(result->statistic), result->df);
    }
    return ASSAY_OK;
}

const Test skew_adjusted_t_test = {
    .entry = {.name = "skew-adjusted-t",
              .summary = "the paired or Welch t test, allowing for a long tail on one side"},
    .title = "skew-adjusted t test",
    .abilities = FOR_ITEMS | FOR_DATASETS | FOR_CLUSTERS | ALSO_UNPAIRED,
    .run = run_skew_adjusted_t,
};
