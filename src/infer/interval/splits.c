/* Student's intervals for the mean of overlapping splits. */
#include "infer/interval/splits.h"

#include "base/moments.h"
#include "infer/interval/mean.h"

#include <float.h>
#include <math.h>

/* A spread below this share of the mean is rounding. */
static const double ROUNDING = 4 * DBL_EPSILON;

static bool varies(Moments moments) {
    return moments.count > 1 && isfinite(moments.mean) &&
           moments.deviation > ROUNDING * fabs(moments.mean);
}

static Estimate without_spread(Moments moments, const Resampling *resampling, Scale scale,
                               double level) {
    const char *method = "corrected-t";
    if (moments.count == 0) {
        return estimate_undefined(method, "the metric is undefined on every split");
    }
    if (!isfinite(moments.mean)) {
        return estimate_undefined(method, "the values are too large to represent");
    }
    if (moments.count == 1) {
        return estimate_without_bounds(moments.mean, method,
                                       "an interval needs at least two splits");
    }
    const size_t groups = resampling->tested_groups;
    const double trials = (double)(groups > 0 ? groups : resampling->tested_rows);
    return interval_without_spread(moments.mean, trials, scale, level, method);
}

double splits_in_one_pass(const Resampling *resampling) {
    return resampling->folds > 1 ? (double)resampling->folds
                                 : (1 + 1 / resampling->test_ratio) * (1 + ROUNDING);
}

static double splits_that_count(Moments moments, const Resampling *resampling) {
    return fmin(splits_in_one_pass(resampling), (double)moments.count);
}

static double error_of(Moments moments, const Resampling *resampling, double splits) {
    return moments.deviation * sqrt(1 / splits + resampling->test_ratio);
}

static double reach_of(Moments moments, double error, double level) {
    return critical_value(level, (double)moments.count - 1) * error;
}

Estimate corrected_over_splits(const double *values, const Resampling *resampling, Scale scale,
                               double level) {
    const Moments moments = moments_of(values, resampling->split_count);
    if (!varies(moments)) {
        return without_spread(moments, resampling, scale, level);
    }
    const double mean = moments.mean;
    const double reach =
        reach_of(moments, error_of(moments, resampling, (double)moments.count), level);
    return estimate_within(mean, mean - reach, mean + reach, scale, "corrected-t");
}

Estimate estimate_over_splits(const double *values, const Resampling *resampling, Scale scale,
                              double level) {
    const Moments moments = moments_of(values, resampling->split_count);
    if (!varies(moments)) {
        return without_spread(moments, resampling, scale, level);
    }
    const double splits = splits_that_count(moments, resampling);
    const char *method = splits < (double)moments.count ? "conservative-t" : "corrected-t";
    const double mean = moments.mean;
    const double reach = reach_of(moments, error_of(moments, resampling, splits), level);
    const Estimate found = estimate_within(mean, mean - reach, mean + reach, scale, method);
    if (!scale.is_fraction) {
        return found;
    }
    /* Stratified splits agree more than samples would. A share is never known better than its rows
     * allow. */
    const Estimate floor =
        interval_without_spread(mean, (double)resampling->tested_rows, scale, level, method);
    return floor.high - floor.low > 2 * reach ? floor : found;
}

/* What the corrected error would come to, were the splits' test rows drawn freely: that of a mean
 * over as many rows as a split trains on. */
static double error_of_rows(const double *row_deviations, const Resampling *resampling) {
    const Moments moments = moments_of(row_deviations, resampling->split_count);
    if (moments.count < 2 || resampling->tested_rows == 0) {
        return 0;
    }
    const double training_rows = (double)resampling->tested_rows / (1 + resampling->test_ratio);
    const double spread = moments.deviation * sqrt(1 - 1 / (double)moments.count);
    return hypot(moments.mean, spread) / sqrt(training_rows); /* their root mean square */
}

/* Splits that are stratified by the target hide the part of the variance that comes of it, which
 * their rows still show. Errors are skewed, so the interval is symmetric on the log scale. */
Estimate error_over_splits(const double *values, const double *row_deviations,
                           const Resampling *resampling, Scale scale, double level) {
    const Moments moments = moments_of(values, resampling->split_count);
    if (!varies(moments)) {
        return without_spread(moments, resampling, scale, level);
    }
    const double error = fmax(error_of(moments, resampling, splits_that_count(moments, resampling)),
                              error_of_rows(row_deviations, resampling));
    const double mean = moments.mean;
    const double factor = exp(reach_of(moments, error / mean, level));
    return estimate_within(mean, mean / factor, mean * factor, scale, "log-t");
}
