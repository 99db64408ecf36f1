/* A pilot's variance: its size, its parts, and how well it is known. */
#include "infer/pilot.h"

#include "base/cxx.h"
#include "base/moments.h"
#include "data/aggregate.h"
#include "infer/strata.h"
#include <float.h>
#include <math.h>

/* The variance of a model's task means that comes from its repeats, in squares of `unit`. */
static double repeat_variance(const Scores *scores, size_t model, double unit) {
    double squares = 0;
    double df = 0;
    double inverse_counts = 0;
    for (size_t task = 0; task < scores->task_count; task++) {
        const Moments repeats = moments_of(scores_at(scores, model, task), scores->repeat_count);
        inverse_counts += pow(weight_at(scores->design.weights, task), 2) / (double)repeats.count;
        if (repeats.count > 1) {
            squares += pow(repeats.deviation / unit, 2) * (double)(repeats.count - 1);
            df += (double)(repeats.count - 1);
        }
    }
    return df > 0 ? squares / df * inverse_counts / (double)scores->task_count : NAN;
}

/* A variance of n values with excess kurtosis k has the relative variance 2 / (n - 1) + k / n. */
static Status measure_clusters(Context *context, const Scores *scores, const double *values,
                               Pilot *pilot) {
    const size_t count = design_cluster_count(&scores->design, scores->task_count);
    const double units = (double)count;
    double *totals = NULL;
    NEW(context->arena, totals, count);
    for (size_t task = 0; task < scores->task_count; task++) {
        totals[design_cluster_of(&scores->design, task)] +=
            (values[task] - pilot->difference) / pilot->deviation;
    }
    double squares = 0;
    double fourths = 0;
    for (size_t unit = 0; unit < count; unit++) {
        const double square = totals[unit] * totals[unit];
        squares += square;
        fourths += square * square;
    }
    const double kurtosis = fmax(units * fourths / (squares * squares) - 3, 0);
    pilot->df = 2 / (2 / (units - 1) + kurtosis / units);
    if (scores->design.clusters != NULL) {
        pilot->cluster_size = (double)pilot->count / units;
        pilot->design_effect = fmax(squares * units / (units - 1) / (double)pilot->count, 1);
        pilot->deviation = count < 2 ? NAN : pilot->deviation;
    }
    return ASSAY_OK;
}

/* Gives a suite's items values whose plain mean and variance are those of the stratified mean: each
 * one's weighted distance from its own stratum's mean, about the whole's. The weights average 1. */
static void linearise(const SamplingDesign *design, double *values, size_t count) {
    double whole = 0;
    for (size_t item = 0; item < count; item++) {
        whole += weight_at(design->weights, item) * values[item] / (double)count;
    }
    for (size_t stratum = 0, first = 0, end = 0; first < count; stratum++, first = end) {
        end = stratum_start(design, count, stratum + 1);
        const double size = (double)(end - first);
        const double mean = size > 1 ? moments_of(values + first, end - first).mean : whole;
        const double unbiasing = size > 1 ? sqrt(size / (size - 1)) : 1;
        for (size_t item = first; item < end; item++) {
            values[item] =
                whole + weight_at(design->weights, item) * unbiasing * (values[item] - mean);
        }
    }
}

/* Of one model's scores, or of the difference between two; every task has a score. */
static Status measure_series(Context *context, const Scores *scores, Pilot *pilot) {
    Scores means;
    double *values = NULL;
    TRY(scores_aggregate(context, scores, &means));
    NEW(context->arena, values, scores->task_count);
    double greatest = 0;
    for (size_t task = 0; task < scores->task_count; task++) {
        const double a = *scores_at(&means, 0, task);
        const double b = scores->model_count > 1 ? *scores_at(&means, 1, task) : 0;
        values[task] = a - b;
        greatest = fmax(greatest, fmax(fabs(a), fabs(b)));
    }
    if (scores_are_pooled(scores)) {
        linearise(&scores->design, values, scores->task_count);
    }
    const Moments moments = moments_of(values, scores->task_count);
    const bool only_rounding = moments.deviation <= 2 * DBL_EPSILON * greatest;
    *pilot = (Pilot){.count = scores->task_count,
                     .difference = moments.mean,
                     .deviation = only_rounding ? 0 : moments.deviation,
                     .cluster_size = 1,
                     .design_effect = 1,
                     .df = 1,
                     .repeat_share = NAN};
    if (!(pilot->deviation > 0)) {
        return ASSAY_OK;
    }
    TRY(measure_clusters(context, scores, values, pilot));
    if (scores->task_resampling == NULL && scores->repeat_count > 1) {
        pilot->repeat_share = 0;
        for (size_t model = 0; model < scores->model_count; model++) {
            pilot->repeat_share +=
                repeat_variance(scores, model, pilot->deviation) / pilot->design_effect;
        }
        pilot->repeat_share = pilot->repeat_share > 1 ? 1 : pilot->repeat_share;
    } else if (scores->design.resampling != NULL) {
        const double splits = (double)pilot->count; /* of which repeats add nothing */
        const double ratio = scores->design.resampling->test_ratio;
        pilot->design_effect = splits / fmin(splits, 1 + 1 / ratio) + splits * ratio;
        pilot->repeat_share = 0;
    }
    return ASSAY_OK;
}

/* Each side weighs as its variance does, and the degrees of freedom are Satterthwaite's. */
static Pilot pool_sides(const Pilot *a, const Pilot *b) {
    const double both = hypot(a->deviation, b->deviation);
    const double effect_a = pow(a->deviation / both, 2) * a->design_effect;
    const double effect_b = pow(b->deviation / both, 2) * b->design_effect;
    const double weight = effect_a / (effect_a + effect_b);
    return (Pilot){.count = a->count < b->count ? a->count : b->count,
                   .difference = a->difference - b->difference,
                   .deviation = both / M_SQRT2,
                   .cluster_size = fmax(a->cluster_size, b->cluster_size),
                   .design_effect = effect_a + effect_b,
                   .df = 1 / (pow(weight, 2) / a->df + pow(1 - weight, 2) / b->df),
                   .repeat_share = weight * a->repeat_share + (1 - weight) * b->repeat_share};
}

Status pilot_measure(Context *context, const Scores *scores, size_t a, size_t b, bool unpaired,
                     Pilot *pilot) {
    Scores series;
    if (unpaired) {
        Pilot sides[2];
        for (size_t side = 0; side < 2; side++) {
            TRY(scores_of_model(context, scores, side == 0 ? a : b, &series));
            TRY(measure_series(context, &series, &sides[side]));
        }
        *pilot = pool_sides(&sides[0], &sides[1]);
        pilot->df = a == b ? sides[0].df : pilot->df;
    } else {
        TRY(scores_of_pair(context, scores, a, b, &series));
        TRY(measure_series(context, &series, pilot));
    }
    pilot->error_low = sqrt(pilot->df / chi_square_quantile((1 + context->level) / 2, pilot->df));
    pilot->error_high = sqrt(pilot->df / chi_square_quantile((1 - context->level) / 2, pilot->df));
    return ASSAY_OK;
}
