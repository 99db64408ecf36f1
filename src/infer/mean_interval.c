/* Student's t intervals: for the mean of rows, and for the mean of overlapping splits. */
#include "infer/mean_interval.h"

#include "base/cxx.h"
#include "base/moments.h"
#include "infer/interval.h"
#include "metric/weighted.h"

#include <float.h>
#include <math.h>

/* A spread below this share of the mean is rounding. */
static const double ROUNDING = 4 * DBL_EPSILON;

static Estimate without_bounds(double value, const char *method, const char *reason) {
    return (Estimate){.value = value, .low = NAN, .high = NAN, .method = method, .reason = reason};
}

static Estimate t_interval(double mean, double error, double freedom, Scale scale, double level,
                           const char *method) {
    const double reach = -student_quantile((1 - level) / 2, freedom) * error;
    if (!isfinite(mean - reach) || !isfinite(mean + reach)) {
        return without_bounds(mean, method, "the interval is too wide to represent");
    }
    /* fmin and fmax pass over an unknown limit. */
    return (Estimate){.value = mean,
                      .low = fmin(fmax(mean - reach, scale.minimum), mean),
                      .high = fmax(fmin(mean + reach, scale.maximum), mean),
                      .method = method};
}

/* Values that do not vary say nothing of their spread. Within a known range it is at most that of
 * values at the two ends, so Wilson's interval is safe. */
static Estimate interval_without_spread(double mean, double trials, Scale scale, double level,
                                        const char *method) {
    const double range = scale.maximum - scale.minimum;
    const double share = (mean - scale.minimum) / range;
    if (!(trials > 0 && isfinite(range) && share >= 0 && share <= 1)) {
        return without_bounds(mean, method, "the values do not vary, so their spread is unknown");
    }
    Estimate estimate = wilson_interval(share * trials, trials, level);
    estimate.value = mean;
    estimate.low = fmin(scale.minimum + range * estimate.low, mean);
    estimate.high = fmax(scale.maximum - range * (1 - estimate.high), mean);
    return estimate;
}

/* What one independent unit, a row or a cluster, adds to the mean's variance. */
typedef struct Share {
    double weight;
    double residual; /* the sum of weight * (value - mean) */
} Share;

typedef struct Spread {
    size_t units;
    Sum weight;
    Sum squared_weights;
    Sum squared_residuals;
} Spread;

static void spread_add(Spread *spread, Share share) {
    spread->units += share.weight > 0;
    sum_add(&spread->weight, share.weight);
    sum_add(&spread->squared_weights, share.weight * share.weight);
    sum_add(&spread->squared_residuals, share.residual * share.residual);
}

/* Residuals are in multiples of `unit`. */
static Status spread_of(Arena *arena, const MeanSample *sample, double mean, double unit,
                        Spread *spread) {
    const ArenaMark mark = arena_mark(arena);
    const size_t cluster_count = sample->clusters == NULL ? 0 : sample->cluster_count;
    const double *weights = sample->weights;
    const double lighten = weights == NULL ? 1 : 1 / unit_of(weights, NULL, sample->count);
    const double shrink = 1 / unit;
    Share *clusters = NULL;
    NEW(arena, clusters, cluster_count);
    *spread = (Spread){0};
    for (size_t row = 0; row < sample->count; row++) {
        if (!row_counts(sample->values, weights, row)) {
            continue;
        }
        const double weight = weight_at(weights, row) * lighten;
        const Share share = {weight, weight * (sample->values[row] * shrink - mean * shrink)};
        if (sample->clusters == NULL) {
            spread_add(spread, share);
        } else {
            clusters[sample->clusters[row]].weight += share.weight;
            clusters[sample->clusters[row]].residual += share.residual;
        }
    }
    for (size_t cluster = 0; cluster < cluster_count; cluster++) {
        spread_add(spread, clusters[cluster]);
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

static double kish_count(const Spread *spread) {
    const double weight = sum_total(spread->weight);
    return weight * (weight / sum_total(spread->squared_weights));
}

Status effective_count(Arena *arena, const MeanSample *sample, double *count) {
    Spread spread;
    TRY(spread_of(arena, sample, 0, 1, &spread));
    *count = kish_count(&spread);
    return ASSAY_OK;
}

Status mean_error(Arena *arena, const MeanSample *sample, MeanError *found) {
    const Estimate mean = weighted_mean(sample->values, sample->weights, sample->count);
    *found = (MeanError){.mean = mean.value, .error = NAN, .reason = mean.reason};
    if (isnan(mean.value)) {
        return ASSAY_OK;
    }
    const double unit = unit_of(sample->values, sample->weights, sample->count);
    Spread spread;
    TRY(spread_of(arena, sample, mean.value, unit, &spread));
    if (spread.units < 2) {
        found->reason = sample->clusters != NULL ? "an interval needs at least two clusters"
                                                 : "an interval needs at least two values";
        return ASSAY_OK;
    }
    const double units = (double)spread.units;
    const double error = sqrt(sum_total(spread.squared_residuals) * units / (units - 1)) /
                         sum_total(spread.weight) * unit;
    found->freedom = units - 1;
    found->effective_count = kish_count(&spread);
    found->error = error * sqrt(found->effective_count) <= ROUNDING * fabs(mean.value) ? 0 : error;
    return ASSAY_OK;
}

Status mean_t_interval(Context *context, const MeanSample *sample, Scale scale,
                       Estimate *estimate) {
    const char *method = sample->clusters != NULL ? "cluster-t" : "t";
    const double level = context->level;
    MeanError found;
    TRY(mean_error(context->arena, sample, &found));
    if (found.reason != NULL) {
        *estimate = without_bounds(found.mean, method, found.reason);
    } else if (found.error == 0) {
        *estimate =
            interval_without_spread(found.mean, found.effective_count, scale, level, method);
    } else {
        *estimate = t_interval(found.mean, found.error, found.freedom, scale, level, method);
    }
    return ASSAY_OK;
}

Estimate estimate_over_splits(const double *values, const Resampling *resampling, Scale scale,
                              double level) {
    const char *method = "corrected-t";
    const Moments moments = moments_of(values, resampling->split_count);
    if (moments.count == 0) {
        return estimate_undefined(method, "the metric is undefined on every split");
    }
    if (!isfinite(moments.mean)) {
        return estimate_undefined(method, "the values are too large to represent");
    }
    if (moments.count == 1) {
        return without_bounds(moments.mean, method, "an interval needs at least two splits");
    }
    if (moments.deviation <= ROUNDING * fabs(moments.mean)) {
        return interval_without_spread(moments.mean, (double)resampling->tested_rows, scale, level,
                                       method);
    }
    const double count = (double)moments.count;
    const double error = moments.deviation * sqrt(1 / count + resampling->test_ratio);
    return t_interval(moments.mean, error, count - 1, scale, level, method);
}
