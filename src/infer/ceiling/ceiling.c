/* The statistics of a ceiling check, and the verdict that they give. */
#include "infer/ceiling.h"

#include "base/moments.h"
#include "base/sort.h"
#include "infer/bounds.h"
#include "infer/ceiling/series.h"
#include "infer/power.h"
#include <float.h>
#include <math.h>

/* Conventions, which agree with Cohen's reading of his two examples. */
static const double near_share_of_range = 0.05;
static const double margin_share_of_spread = 1.0 / 3;
static const double margin_share_of_room = 0.25;

enum { ROUNDING_STEPS = 16, VERDICT_STATISTICS = 4 };

/* In utilities. A comparison with NaN is false, so a rule that lacks a statistic does not hold. */
typedef struct Thresholds {
    double top;
    double worst;
    double bottom;
    double near;
    double margin;
    double tolerance;
    bool leaders_differ;
    bool leaders_surely_differ; /* also by a test that allows for uneven clusters */
} Thresholds;

const char *ceiling_verdict(CeilingRule rule) {
    static const char *const verdicts[] = {
        [RULE_FLOOR] = "floor",        [RULE_CEILING] = "ceiling",
        [RULE_TOLD_APART] = "none",    [RULE_SMALL_GAP] = "ceiling-suspected",
        [RULE_MAYBE_LUCK] = "unclear", [RULE_ROOM_LEFT] = "none"};
    return verdicts[rule];
}

static double finite_or_unknown(double value) {
    return isfinite(value) ? value : NAN;
}

Utilities utilities_of(const Scores *scores) {
    const Scale scale = scores->scale;
    const Moments all = moments_of(scores->values, scores_size(scores));
    const double size = fmax(fabs(all.least), fabs(all.greatest));
    const double factor = ldexp(1, size < DBL_MIN ? 0 : -ilogb(size));
    /* An error rate worked out as 1 - accuracy is rounded as coarsely as its limit. */
    const double coarsest = scale.is_fraction ? fmax(size, 1) : size;
    return (Utilities){.factor = scale.lower_is_better ? -factor : factor,
                       .least_score = all.least,
                       .tolerance = ROUNDING_STEPS * DBL_EPSILON * (coarsest * factor)};
}

Status order_by_mean(Context *context, const Scores *means, double **values, int32_t **order) {
    const size_t count = means->model_count;
    const Utilities utilities = utilities_of(means);
    double *keys;
    NEW(context->arena, keys, count);
    NEW(context->arena, *values, count);
    NEW(context->arena, *order, count);
    for (size_t model = 0; model < count; model++) {
        (*values)[model] = scores_mean(means, model);
        keys[model] = -(*values)[model] * utilities.factor;
    }
    TRY(sort_order(context->arena, keys, count, *order));
    for (size_t place = 1; place < count; place++) {
        const double ahead = keys[(*order)[place - 1]];
        double *key = &keys[(*order)[place]];
        *key = *key - ahead <= utilities.tolerance ? ahead : *key;
    }
    return sort_order(context->arena, keys, count, *order);
}

static void fill_series(const Scores *means, const double *baseline, const Ceiling *ceiling,
                        Utilities *utilities) {
    const double *first = scores_at(means, (size_t)ceiling->order[0], 0);
    const double *second = scores_at(means, (size_t)ceiling->order[1], 0);
    double *bound = utilities->series[SERIES_BOUND];
    for (size_t model = 0; model < means->model_count; model++) {
        const double *values = scores_at(means, model, 0);
        for (size_t task = 0; task < means->task_count; task++) {
            const double utility = values[task] * utilities->factor;
            bound[task] = model == 0 || utility > bound[task] ? utility : bound[task];
        }
    }
    for (size_t task = 0; task < means->task_count; task++) {
        const double leaders =
            (first[task] * utilities->factor + second[task] * utilities->factor) / 2;
        const double ease = baseline == NULL ? 0
                                             : baseline[task] * utilities->factor -
                                                   means->chance * utilities->factor;
        utilities->series[SERIES_BEST][task] = first[task] * utilities->factor - ease;
        utilities->series[SERIES_LEADERS][task] = leaders;
        utilities->series[SERIES_GAP][task] = bound[task] - leaders;
    }
}

static bool all_at_limits(const Scores *scores) {
    const size_t count = scores_size(scores);
    for (size_t index = 0; index < count; index++) {
        const double value = scores->values[index];
        if (value != scores->scale.minimum && value != scores->scale.maximum && !isnan(value)) {
            return false;
        }
    }
    return isfinite(scores->scale.minimum) && isfinite(scores->scale.maximum);
}

static void find_limits(const Scores *means, double margin, double factor, Ceiling *ceiling,
                        Thresholds *thresholds) {
    const Scale *scale = &means->scale;
    ceiling->worst = finite_or_unknown(factor < 0 ? scale->maximum : scale->minimum);
    ceiling->top = finite_or_unknown(factor < 0 ? scale->minimum : scale->maximum);
    ceiling->bottom = isnan(means->chance) ? ceiling->worst : means->chance;
    ceiling->near =
        isnan(margin)
            ? fabs(near_share_of_range * ceiling->top - near_share_of_range * ceiling->bottom)
            : margin;
    thresholds->top = ceiling->top * factor;
    thresholds->worst = ceiling->worst * factor;
    thresholds->bottom = ceiling->bottom * factor;
    thresholds->near = ceiling->near * fabs(factor);
}

/* The lesser of a share of the leaders' pooled standard deviation and of their headroom. */
static void find_margin(const Scores *means, double least_score, Ceiling *ceiling) {
    const Moments first =
        moments_of(scores_at(means, (size_t)ceiling->order[0], 0), means->task_count);
    const Moments second =
        moments_of(scores_at(means, (size_t)ceiling->order[1], 0), means->task_count);
    const double from_spread =
        margin_share_of_spread * hypot(first.deviation / sqrt(2), second.deviation / sqrt(2));
    const bool zero_is_best =
        isnan(ceiling->top) && means->scale.lower_is_better && least_score >= 0;
    const double top = zero_is_best ? 0 : ceiling->top;
    const double from_room = margin_share_of_room * fabs(top - (first.mean / 2 + second.mean / 2));
    ceiling->margin_source = from_room < from_spread ? MARGIN_FROM_ROOM : MARGIN_FROM_SPREAD;
    ceiling->margin = fmin(from_spread, from_room);
}

/* Resampling identical values gives no width. At a limit, or on pass/fail tasks, that would claim
 * too much: Wilson's interval says what share of further tasks could differ. */
static void widen_if_flat(const Context *context, const Scores *scores, const Ceiling *ceiling,
                          const Thresholds *limits, double least, Estimate *estimate) {
    const double range = limits->top - limits->worst;
    const double share = (estimate->value - least) / range;
    const bool at_limit = estimate->value == limits->top || estimate->value == limits->worst;
    if (estimate->high - estimate->low <= limits->tolerance && range > 0 &&
        (ceiling->is_pass_fail || (at_limit && least == limits->worst))) {
        const double count = (double)scores->task_count;
        const Estimate wilson = wilson_interval(fmax(0, share) * count, count, context->level);
        estimate->low = least + wilson.low * range;
        estimate->high = least + wilson.high * range;
        estimate->method = wilson.method;
    }
}

/* NaN stays NaN, and a NaN limit holds nothing. */
static double clamp(double value, double least, double greatest) {
    value = value < least ? least : value;
    return value > greatest ? greatest : value;
}

static void clamp_to_range(const Context *context, const Scores *scores, const Ceiling *ceiling,
                           const Thresholds *limits, Estimate *estimates) {
    for (size_t series = 0; series < SERIES_COUNT; series++) {
        const bool is_gap = series == SERIES_GAP || series == SERIES_CROSS_GAP;
        const double least = is_gap ? 0 : limits->worst;
        const double greatest = is_gap ? limits->top - limits->worst : limits->top;
        Estimate *estimate = &estimates[series];
        widen_if_flat(context, scores, ceiling, limits, least, estimate);
        if (is_gap && estimate->value <= limits->tolerance) {
            estimate->value = 0;
            estimate->low = estimate->reason == NULL ? 0 : NAN;
        }
        estimate->value = clamp(estimate->value, least, greatest);
        estimate->low = clamp(estimate->low, least, greatest);
        estimate->high = clamp(estimate->high, least, greatest);
    }
}

static CeilingRule first_rule(const Thresholds *limits, double best, double leaders, double gap,
                              double cross_fitted_gap) {
    if (best - limits->bottom <= fmax(limits->near, 0) + limits->tolerance) {
        return RULE_FLOOR;
    }
    if (limits->top - leaders <= limits->near + limits->tolerance) {
        return RULE_CEILING;
    }
    if (limits->leaders_differ) {
        return RULE_TOLD_APART;
    }
    if (gap <= limits->margin + limits->tolerance) {
        return RULE_SMALL_GAP;
    }
    return cross_fitted_gap <= limits->margin + limits->tolerance ? RULE_MAYBE_LUCK
                                                                  : RULE_ROOM_LEFT;
}

/* The default test finds false differences where a few clusters hold most tasks. */
static Status confirm_apart(Context *context, const Scores *means, const Ceiling *ceiling,
                            double factor, Thresholds *limits) {
    limits->leaders_surely_differ = limits->leaders_differ;
    if (!limits->leaders_differ || means->design.clusters == NULL) {
        return ASSAY_OK;
    }
    const double *first = scores_at(means, (size_t)ceiling->order[0], 0);
    const double *second = scores_at(means, (size_t)ceiling->order[1], 0);
    double *leads;
    double half_width;
    NEW(context->arena, leads, means->task_count);
    for (size_t task = 0; task < means->task_count; task++) {
        leads[task] = first[task] * factor - second[task] * factor;
    }
    TRY(t_half_width(context, means, leads, &half_width));
    limits->leaders_surely_differ = moments_of(leads, means->task_count).mean > half_width;
    return ASSAY_OK;
}

static double end_of(const Estimate *estimate, unsigned corner, unsigned statistic) {
    const double end = ((corner >> statistic) & 1U) != 0 ? estimate->high : estimate->low;
    return isnan(end) ? estimate->value : end;
}

/* Each rule is a threshold on one statistic, so the intervals' corners show every verdict they
 * allow.
 */
static void judge(const Thresholds *limits, const Estimate *estimates, Ceiling *ceiling) {
    const Estimate *best = &estimates[SERIES_BEST];
    const Estimate *leaders = &estimates[SERIES_LEADERS];
    const Estimate *gap = &estimates[SERIES_GAP];
    const Estimate *crossed = &estimates[SERIES_CROSS_GAP];
    ceiling->rule = first_rule(limits, best->value, leaders->value, gap->value, crossed->value);
    ceiling->alternative = ceiling->rule;
    Thresholds strict = *limits;
    strict.leaders_differ = limits->leaders_surely_differ;
    for (unsigned corner = 0; corner < 1U << VERDICT_STATISTICS; corner++) {
        const CeilingRule rule =
            first_rule(&strict, end_of(best, corner, 0), end_of(leaders, corner, 1),
                       end_of(gap, corner, 2), end_of(crossed, corner, 3));
        if (!text_equal(ceiling_verdict(rule), ceiling_verdict(ceiling->rule))) {
            ceiling->alternative = rule;
        }
    }
    const bool may_be_luck = first_rule(&strict, best->value, leaders->value, gap->value,
                                        crossed->value) == RULE_ROOM_LEFT &&
                             ceiling->is_pass_fail && ceiling->cross_fitted_tasks == 0;
    ceiling->certain = ceiling->alternative == ceiling->rule && !may_be_luck && !isnan(gap->high);
}

static Estimate in_scores(Estimate estimate, double factor) {
    const double low = estimate.low / factor;
    const double high = estimate.high / factor;
    estimate.value /= factor;
    estimate.low = factor < 0 ? high : low;
    estimate.high = factor < 0 ? low : high;
    return estimate;
}

static void keep_estimates(const Estimate *estimates, double factor, Ceiling *ceiling) {
    ceiling->leaders = in_scores(estimates[SERIES_LEADERS], factor);
    ceiling->bound = in_scores(estimates[SERIES_BOUND], factor);
    ceiling->gap = in_scores(estimates[SERIES_GAP], fabs(factor));
    ceiling->cross_fitted_bound = in_scores(estimates[SERIES_CROSS_BOUND], factor);
    ceiling->cross_fitted_gap = in_scores(estimates[SERIES_CROSS_GAP], fabs(factor));
    if (ceiling->cross_fitted_tasks == 0) {
        ceiling->cross_fitted_bound = ceiling->cross_fitted_gap = estimate_undefined(
            ceiling->bound.method, "it needs repeated runs of every model on the tasks");
    }
}

static double find_detectable(const Inference *test, Scale scale, double level) {
    const double shift = detectable_shift(test->df, 1 - level, USUAL_POWER);
    const double difference = detectable_difference(test, shift);
    if (test->least_p >= 1 - level || difference > scale.maximum - scale.minimum) {
        return INFINITY;
    }
    return difference > 0 ? difference : NAN;
}

Status ceiling_measure(Context *context, const Scores *scores, const Scores *means,
                       const double *baseline, double margin, Ceiling *ceiling) {
    *ceiling = (Ceiling){.margin = margin, .is_pass_fail = all_at_limits(scores)};
    Utilities utilities = utilities_of(scores);
    Estimate estimates[SERIES_COUNT];
    for (size_t series = 0; series < SERIES_COUNT; series++) {
        NEW(context->arena, utilities.series[series], scores->task_count);
    }
    TRY(order_by_mean(context, means, &ceiling->means, &ceiling->order));
    fill_series(means, baseline, ceiling, &utilities);
    TRY(cross_fit(context, scores, &utilities, &ceiling->cross_fitted_tasks));
    TRY(estimate_series(context, scores, &utilities, ceiling->is_pass_fail, estimates,
                        &ceiling->resamples));
    double optimism;
    TRY(leaders_optimism(context, means, &utilities, &optimism));
    estimates[SERIES_LEADERS].low -= optimism;
    estimates[SERIES_GAP].high += optimism;
    TRY(test_two_models(context, scores, (size_t)ceiling->order[0], (size_t)ceiling->order[1],
                        &ceiling->test));
    Thresholds thresholds = {.tolerance = utilities.tolerance,
                             .leaders_differ = is_significant(ceiling->test.p, context->level)};
    TRY(confirm_apart(context, means, ceiling, utilities.factor, &thresholds));
    find_limits(means, margin, utilities.factor, ceiling, &thresholds);
    if (isnan(margin)) {
        find_margin(means, utilities.least_score, ceiling);
    }
    thresholds.margin = ceiling->margin * fabs(utilities.factor);
    clamp_to_range(context, scores, ceiling, &thresholds, estimates);
    judge(&thresholds, estimates, ceiling);
    keep_estimates(estimates, utilities.factor, ceiling);
    ceiling->headroom = fabs(ceiling->top - ceiling->leaders.value);
    ceiling->detectable = find_detectable(&ceiling->test, scores->scale, context->level);
    return profile_tasks(context, means, &utilities, ceiling);
}
