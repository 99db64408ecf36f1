/* The default intervals of metrics that are no mean, on independent rows. All are assay's own. Each
 * is the delta method, widened for what a small sample tends to miss: the long tail, or the rare
 * error. The widening fades as rows are added. Its constants were chosen by simulation, and
 * docs/validity.md has the coverage. Each takes one pass over the rows. */
#include "infer/interval/intervals.h"

#include "metric/class_sizes.h"
#include "metric/probability.h"

#include <math.h>

/* How much of a wholly misplaced row is added to a ranking's own evidence of its variance. */
static const double MISPLACED_ROWS = 0.25;

/* On few positives average precision runs high, by up to this many over their number in logits. */
static const double PRECISION_BIAS = 2.5;

/* With fewer degrees of freedom, one outlier would stretch an interval over many powers of ten. */
static const double MIN_DF = 3;

/* Where the simulations found coverage to fall short. */
static const double MARKED_SKEW = 0.35;

/* A ratio's variance rests on the few rows with the most influence, so those are its degrees of
 * freedom, after Satterthwaite (1946): (sum of r^2)^2 / sum of r^4. */
static void bound_moments(const Statistic *statistic, SampleSummary summary, double level,
                          Inference *result) {
    summary.df = fmin(summary.df, fmax(summary.influential_count, MIN_DF));
    set_stepped_bounds(statistic, summary, level, result);
    result->cautions |= skew_caution(summary, MARKED_SKEW);
}

/* Wilson's interval, on as many trials as would give a proportion this variance (Korn and Graubard
 * 1998). Near 1, a ranking's variance comes from a few misplaced rows that the sample may lack, so
 * part of one is added. A perfect ranking then has as many trials as `rows`. */
static void bound_ranking(const Statistic *statistic, SampleSummary summary, double level,
                          Inference *result) {
    const bool is_auc = statistic->properties & IS_AUC;
    const ClassBalance balance = class_balance(statistic->class_sizes, statistic->target);
    const double rows = fmin(balance.classes * balance.smallest, balance.outside_largest);
    double positives = balance.harmonic_mean;
    if (!is_auc && !ranks_each_class(statistic->evaluator->predictions, statistic->metric)) {
        positives = statistic->class_sizes[scored_class(statistic->target)];
    }
    const double value = summary.value;
    const double variance = summary.standard_error * summary.standard_error;
    const double added = MISPLACED_ROWS / rows;
    const double trials =
        variance > 0 ? (value * (1 - value) + added) / (variance + added / rows) : rows;
    const double lowered = is_auc ? value : value / (1 + (1 - value) * PRECISION_BIAS / positives);
    set_bounds(wilson_interval(lowered * trials, trials, level).low,
               wilson_interval(value * trials, trials, level).high, statistic->scale, result);
}

/* An empty cell of the confusion table adds nothing to the variance, yet could hold about z^2 rows,
 * as in Wilson's interval for a count of 0. So each half-width is z sqrt(se^2 + (z e)^2), where e
 * is the furthest that one more row could move the metric that way. */
static Status bound_table(Context *context, const Statistic *statistic, SampleSummary summary,
                          Inference *result) {
    const Scale scale = statistic->scale;
    const double value = summary.value;
    const double rows = summary.effective_count + 1;
    RowEffects effects = {(value - scale.minimum) / rows, (scale.maximum - value) / rows};
    const MetricInput input = evaluator_input(statistic->evaluator, statistic->metric);
    if (input.metric->type->row_effects != NULL) {
        TRY(input.metric->type->row_effects(context, &input, statistic->class_sizes, &effects));
    }
    const double z = critical_value(context->level, INFINITY);
    set_bounds(value - z * hypot(summary.standard_error, z * effects.fall),
               value + z * hypot(summary.standard_error, z * effects.rise), scale, result);
    return ASSAY_OK;
}

static Status compute_adjusted(Context *context, const Statistic *statistic,
                               const SamplingDesign *design, Inference *result) {
    const MetricNeed need = statistic->metric->type->need;
    const bool is_of_moments = need != NEEDS_CLASSES && need != NEEDS_SCORES;
    SampleSummary summary;
    TRY(begin_interval(context, statistic, design,
                       is_of_moments ? VARIANCE_WITH_SHAPE : VARIANCE_SANDWICH, &summary, result));
    if (!needs_bounds(result)) {
        return ASSAY_OK;
    }
    if (need == NEEDS_CLASSES) {
        return bound_table(context, statistic, summary, result);
    }
    (is_of_moments ? bound_moments : bound_ranking)(statistic, summary, context->level, result);
    return ASSAY_OK;
}

/* A square has no slope at 0, so its interval is taken from its root's. */
static Status compute_adjusted_delta(Context *context, const Statistic *statistic,
                                     const SamplingDesign *design, Inference *result) {
    if (statistic->metric->type->square_of == NULL) {
        return compute_adjusted(context, statistic, design, result);
    }
    const Metric unsquared = metric_of_type(statistic->metric->type->square_of);
    Statistic of_root = *statistic;
    of_root.metric = &unsquared;
    of_root.scale = metric_scale_on(&unsquared, statistic->target);
    TRY(compute_adjusted(context, &of_root, design, result));
    const Estimate root = result->estimate;
    result->estimate.value = root.value * root.value;
    if (root.reason == NULL) {
        const double nearest = fmax(root.low, fmin(root.high, 0));
        result->estimate.low = nearest * nearest;
        result->estimate.high = fmax(root.low * root.low, root.high * root.high);
    }
    return ASSAY_OK;
}

/* Of means, only cost: its rows' losses are cells of the confusion table, which may be empty. */
static Misfit applies_if_smooth(const Method *method, const Statistic *statistic,
                                const SamplingDesign *design) {
    const unsigned properties = statistic->properties;
    const bool is_smooth = statistic->metric != NULL && (properties & HAS_INFLUENCE) &&
                           !(properties & IS_AUC) &&
                           statistic->metric->type->need != NEEDS_PROBABILITIES;
    return is_smooth && (!(properties & IS_MEAN) || statistic->metric->type->unit == UNIT_OF_COSTS)
               ? design_misfit(method, statistic, design)
               : MISFIT_NEEDS_SMOOTH_METRIC;
}

const Method adjusted_delong_interval = {
    .entry = {.name = "adjusted-delong",
              .summary = "Wilson's with DeLong's variance; the default for auc"},
    .title = "DeLong's method, adjusted for small samples",
    .abilities = FOR_INDEPENDENT | FOR_SMALL_SAMPLES,
    .applies = applies_to_auc,
    .compute = compute_adjusted,
};

const Method adjusted_delta_interval = {
    .entry = {.name = "adjusted-delta",
              .summary = "the delta method, widened on few rows; the default for other metrics"},
    .title = "the delta method, adjusted for small samples",
    .abilities = FOR_INDEPENDENT | FOR_SMALL_SAMPLES,
    .applies = applies_if_smooth,
    .compute = compute_adjusted_delta,
};
