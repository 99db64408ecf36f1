/* Student's t interval for the mean of rows. */
#include "infer/interval/mean.h"

#include "base/cxx.h"
#include "base/moments.h"
#include "infer/interval.h"

#include <float.h>
#include <math.h>

/* A spread below this share of the mean is rounding. */
static const double ROUNDING = 4 * DBL_EPSILON;

Estimate estimate_without_bounds(double value, const char *method, const char *reason) {
    return (Estimate){.value = value, .low = NAN, .high = NAN, .method = method, .reason = reason};
}

Estimate estimate_within(double value, double low, double high, Scale scale, const char *method) {
    if (!isfinite(low) || !isfinite(high)) {
        return estimate_without_bounds(value, method, "the interval is too wide to represent");
    }
    /* fmin and fmax pass over an unknown limit. */
    return (Estimate){.value = value,
                      .low = fmin(fmax(low, scale.minimum), value),
                      .high = fmax(fmin(high, scale.maximum), value),
                      .method = method};
}

double critical_value(double level, double df) {
    const double tail = (1 - level) / 2;
    return isinf(df) ? -normal_quantile(tail) : -student_quantile(tail, df);
}

double step_within(double value, double step, Scale scale) {
    const double below = isnan(scale.minimum) ? INFINITY : value - scale.minimum;
    const double above = isnan(scale.maximum) ? INFINITY : scale.maximum - value;
    if (below <= 0 || above <= 0 || (isinf(below) && isinf(above))) {
        return value + step;
    }
    if (isinf(above)) {
        return scale.minimum + below * exp(step / below);
    }
    if (isinf(below)) {
        return scale.maximum - above * exp(-step / above);
    }
    const double odds_against = above / below * exp(-step / below - step / above);
    return scale.minimum + (below + above) / (1 + odds_against);
}

Estimate stepped_interval(double value, double reach, double skew, Scale scale,
                          const char *method) {
    return estimate_within(value, step_within(value, -reach * (1 + fmax(-skew, 0)), scale),
                           step_within(value, reach * (1 + fmax(skew, 0)), scale), scale, method);
}

static Estimate t_interval(double mean, double error, double df, Scale scale, double level,
                           const char *method) {
    const double reach = critical_value(level, df) * error;
    return estimate_within(mean, mean - reach, mean + reach, scale, method);
}

Estimate interval_without_spread(double value, double trials, Scale scale, double level,
                                 const char *method) {
    const double range = scale.maximum - scale.minimum;
    const double share = (value - scale.minimum) / range;
    if (!(trials > 0 && isfinite(range) && share >= 0 && share <= 1)) {
        return estimate_without_bounds(value, method,
                                       "the values do not vary, so their spread is unknown");
    }
    Estimate estimate = wilson_interval(share * trials, trials, level);
    estimate.value = value;
    estimate.low = fmin(scale.minimum + range * estimate.low, value);
    estimate.high = fmax(scale.maximum - range * (1 - estimate.high), value);
    return estimate;
}

static Status sum_clusters(Arena *arena, const MeanSample *sample, const SampleSums *rows,
                           UnitSums *sums) {
    const ArenaMark mark = arena_mark(arena);
    struct {
        double weight;
        double residual;
    } *clusters = NULL;
    NEW(arena, clusters, sample->cluster_count);
    const double shrink = 1 / rows->unit;
    double values[BLOCK_ROWS];
    for (size_t first = 0; first < sample->count; first += BLOCK_ROWS) {
        const size_t count = sample_block(sample, first, values);
        for (size_t i = 0; i < count; i++) {
            const double weight = weight_at(sample->weights, first + i) * rows->lighten;
            if (weight > 0 && !isnan(values[i])) {
                const int32_t cluster = sample->clusters[first + i];
                clusters[cluster].weight += weight;
                clusters[cluster].residual += weight * (values[i] * shrink - rows->mean * shrink);
            }
        }
    }
    *sums = (UnitSums){.are_clusters = true, .weight = rows->weight};
    for (size_t cluster = 0; cluster < sample->cluster_count; cluster++) {
        sums->count += clusters[cluster].weight > 0;
        sums->squared_weights += clusters[cluster].weight * clusters[cluster].weight;
        sums->squared_residuals += clusters[cluster].residual * clusters[cluster].residual;
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

MeanError mean_error_of_units(double mean, double unit, UnitSums sums) {
    const double count = (double)sums.count;
    MeanError found = {.mean = mean,
                       .error = NAN,
                       .df = count - 1,
                       .effective_count = sums.weight * (sums.weight / sums.squared_weights)};
    if (sums.count > 0 && !isfinite(found.effective_count)) { /* the squares underflowed */
        found.effective_count = 1;
    }
    if (sums.count < 2) {
        found.reason = sums.are_clusters ? "an interval needs at least two clusters"
                                         : "an interval needs at least two values";
        return found;
    }
    const double error = sqrt(sums.squared_residuals * count / (count - 1)) / sums.weight * unit;
    found.error = error * sqrt(found.effective_count) <= ROUNDING * fabs(mean) ? 0 : error;
    return found;
}

Status mean_error(Context *context, const MeanSample *sample, MeanError *found) {
    SampleSums rows;
    TRY(sample_sums(context, sample, &rows));
    if (rows.reason != NULL) {
        *found = (MeanError){.mean = NAN, .error = NAN, .reason = rows.reason};
        return ASSAY_OK;
    }
    UnitSums sums = {rows.rows, false, rows.weight, rows.squared_weights, rows.squared_residuals};
    if (sample->clusters != NULL) {
        TRY(sum_clusters(context->arena, sample, &rows, &sums));
    }
    *found = mean_error_of_units(rows.mean, rows.unit, sums);
    if (sample->clusters == NULL && found->error > 0 && rows.fourth_residuals > 0) {
        const double squares = rows.squared_residuals;
        found->skew = rows.cubed_residuals / squares / sqrt(squares);
        found->influential_count = squares / rows.fourth_residuals * squares;
    }
    return ASSAY_OK;
}

Estimate mean_t_interval(MeanError found, bool has_clusters, Scale scale, double level) {
    const char *method = has_clusters ? "cluster-t" : "t";
    if (found.reason != NULL) {
        return estimate_without_bounds(found.mean, method, found.reason);
    }
    return found.error == 0
               ? interval_without_spread(found.mean, found.effective_count, scale, level, method)
               : t_interval(found.mean, found.error, found.df, scale, level, method);
}
