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

/* Relative errors have had their spread over data sets divided away, so theirs needs a floor. */
static const double least_relative_margin = 0.01;

enum { ROUNDING_STEPS = 16 };

/* What the rules read, in utilities. */
typedef enum Reading { BEST, LEADERS, GAP, SHRUNK_GAP, BROKEN_ROOM, READING_COUNT } Reading;

/* In utilities. A comparison with NaN is false, so a rule that lacks a statistic does not hold. */
typedef struct Thresholds {
    double top;
    double worst;
    double bottom;
    double near;
    double margin;
    double tolerance;
    double detectable;
    bool goes_by_room;
    bool leaders_differ;
} Thresholds;

const char *ceiling_verdict(CeilingRule rule) {
    static const char *const verdicts[] = {
        [RULE_FLOOR] = "floor",        [RULE_CEILING] = "ceiling",
        [RULE_TOLD_APART] = "none",    [RULE_SMALL_ROOM] = "ceiling-suspected",
        [RULE_ROOM_LEFT] = "none",     [RULE_SMALL_GAP] = "ceiling-suspected",
        [RULE_MAYBE_LUCK] = "unclear", [RULE_GAP_LEFT] = "none"};
    return verdicts[rule];
}

static double finite_or_unknown(double value) {
    return isfinite(value) ? value : NAN;
}

static double size_of(const double *values, size_t count) {
    const Moments all = moments_of(values, count);
    return fmax(fabs(all.least), fabs(all.greatest));
}

/* Between utilities up to `size`. An error rate worked out as 1 - accuracy is rounded as coarsely
 * as its limit. */
static double rounding_of(Scale scale, double size, double factor) {
    return ROUNDING_STEPS * DBL_EPSILON * (scale.is_fraction ? fmax(size, fabs(factor)) : size);
}

Utilities utilities_of(const Scores *scores) {
    const Moments all = moments_of(scores->values, scores_size(scores));
    const double size = fmax(fabs(all.least), fabs(all.greatest));
    const double factor = ldexp(1, size < DBL_MIN ? 0 : -ilogb(size));
    return (Utilities){.factor = scores->scale.lower_is_better ? -factor : factor,
                       .least_score = all.least,
                       .tolerance = rounding_of(scores->scale, size * factor, factor)};
}

Status order_by_mean(Context *context, const Scores *means, double **values, int32_t **order) {
    const size_t count = means->model_count;
    double *keys;
    NEW(context->arena, keys, count);
    NEW(context->arena, *values, count);
    NEW(context->arena, *order, count);
    for (size_t model = 0; model < count; model++) {
        (*values)[model] = scores_mean(means, model);
        keys[model] = means->scale.lower_is_better ? (*values)[model] : -(*values)[model];
    }
    TRY(sort_order(context->arena, keys, count, *order));
    for (size_t place = 1; place < count; place++) {
        const double ahead = keys[(*order)[place - 1]];
        const double size =
            size_of(scores_at(means, (size_t)(*order)[place], 0), means->task_count);
        double *key = &keys[(*order)[place]];
        *key = *key - ahead <= rounding_of(means->scale, size, 1) ? ahead : *key;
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
    /* One diverged fit of a poor model must not pass the gap off as rounding. */
    const double size = fmax(size_of(bound, means->task_count),
                             size_of(utilities->series[SERIES_LEADERS], means->task_count));
    utilities->tolerance = rounding_of(means->scale, size, utilities->factor);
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

/* Scores with only a maximum, of which none is negative, are near it on a range from 0. */
static void find_limits(const Scores *means, double margin, const Utilities *utilities,
                        Ceiling *ceiling, Thresholds *thresholds) {
    const Scale *scale = &means->scale;
    const double factor = utilities->factor;
    ceiling->worst = finite_or_unknown(factor < 0 ? scale->maximum : scale->minimum);
    ceiling->top = finite_or_unknown(factor < 0 ? scale->minimum : scale->maximum);
    ceiling->bottom = isnan(means->chance) ? ceiling->worst : means->chance;
    const bool starts_at_zero = isnan(ceiling->bottom) && factor > 0 && isnan(scale->minimum) &&
                                utilities->least_score >= 0;
    const double start = starts_at_zero ? 0 : ceiling->bottom;
    ceiling->near = isnan(margin)
                        ? fabs(near_share_of_range * ceiling->top - near_share_of_range * start)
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
    ceiling->margin =
        fmax(fmin(from_spread, from_room), means->scale.is_relative ? least_relative_margin : 0);
}

/* A model that passes every item leads by d on a share d of them, with the variance d (1 - d). To
 * be detected, that takes d = s^2 / (n + s^2) for the shift s, however alike the leaders are. */
static double find_least_lead(const Scores *scores, const Ceiling *ceiling, double level) {
    if (!ceiling->is_pass_fail || scores->repeat_count > 1) {
        return NAN;
    }
    const double count = (double)scores->task_count;
    const double square = pow(detectable_shift(count - 1, 1 - level, USUAL_POWER), 2);
    return fabs(ceiling->top - ceiling->worst) * square / (count + square);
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

/* An AUC's items are one class's rows, but the other's are a sample too. What the leaders' interval
 * lacks of their own ones is an independent error, which every series shares. Higher is better. */
static void add_unseen_error(const Field *field, double factor, Estimate *estimates) {
    const Estimate leaders = estimates[SERIES_LEADERS];
    const double below = pow(field->least_below * factor, 2) - pow(leaders.value - leaders.low, 2);
    const double above = pow(field->least_above * factor, 2) - pow(leaders.high - leaders.value, 2);
    for (Estimate *at = estimates; at < estimates + SERIES_COUNT; at++) {
        at->low = below > 0 ? at->value - hypot(at->value - at->low, sqrt(below)) : at->low;
        at->high = above > 0 ? at->value + hypot(at->high - at->value, sqrt(above)) : at->high;
    }
}

/* NaN stays NaN, and a NaN limit holds nothing. */
static double clamp(double value, double least, double greatest) {
    value = value < least ? least : value;
    return value > greatest ? greatest : value;
}

/* Widens each interval for what resampling cannot show, and keeps it within the range. */
static void settle_intervals(const Context *context, const Scores *scores, const Ceiling *ceiling,
                             const Thresholds *limits, Optimism optimism, Estimate *estimates) {
    const double below[SERIES_COUNT] = {
        [SERIES_BEST] = optimism.best, [SERIES_LEADERS] = optimism.leaders};
    for (size_t series = 0; series < SERIES_COUNT; series++) {
        const bool is_gap = series == SERIES_GAP || series == SERIES_CROSS_GAP;
        const double least = is_gap ? 0 : limits->worst;
        const double greatest = is_gap ? limits->top - limits->worst : limits->top;
        Estimate *estimate = &estimates[series];
        widen_if_flat(context, scores, ceiling, limits, least, estimate);
        estimate->low -= below[series];
        estimate->high += series == SERIES_GAP ? optimism.leaders : 0;
        if (is_gap && estimate->value <= limits->tolerance) {
            estimate->value = 0;
            estimate->low = estimate->reason == NULL ? 0 : NAN;
        }
        estimate->value = clamp(estimate->value, least, greatest);
        estimate->low = clamp(estimate->low, least, greatest);
        estimate->high = clamp(estimate->high, least, greatest);
    }
}

static CeilingRule first_rule(const Thresholds *limits, const double *readings) {
    const double room = limits->top - readings[LEADERS];
    if (readings[BEST] - limits->bottom <= fmax(limits->near, 0) + limits->tolerance) {
        return RULE_FLOOR;
    }
    if (room <= limits->near + limits->tolerance) {
        return RULE_CEILING;
    }
    if (limits->leaders_differ) {
        return RULE_TOLD_APART;
    }
    if (limits->goes_by_room) {
        /* Without its broken items, a benchmark may be at the ceiling. */
        const double sound = room - readings[BROKEN_ROOM];
        return sound < limits->detectable || sound < limits->near ? RULE_SMALL_ROOM
                                                                  : RULE_ROOM_LEFT;
    }
    if (readings[GAP] <= limits->margin + limits->tolerance) {
        return RULE_SMALL_GAP;
    }
    return readings[SHRUNK_GAP] <= limits->margin + limits->tolerance ? RULE_MAYBE_LUCK
                                                                      : RULE_GAP_LEFT;
}

/* Each rule is monotone in each reading, so the intervals' corners show every verdict they allow.
 * The leaders' test is not adjusted for the other pairs, or adding poor models could undo it; but
 * a lead is only certain if it survives that. */
static void judge(Thresholds limits, const Estimate *readings, bool is_lead_confirmed,
                  Ceiling *ceiling) {
    double seen[READING_COUNT];
    double values[READING_COUNT];
    for (size_t reading = 0; reading < READING_COUNT; reading++) {
        seen[reading] = readings[reading].value;
    }
    ceiling->alternative = ceiling->rule = first_rule(&limits, seen);
    limits.leaders_differ = is_lead_confirmed;
    for (unsigned corner = 0; corner < 1U << READING_COUNT; corner++) {
        for (unsigned reading = 0; reading < READING_COUNT; reading++) {
            const Estimate *estimate = &readings[reading];
            const double end = ((corner >> reading) & 1U) != 0 ? estimate->high : estimate->low;
            values[reading] = isnan(end) ? estimate->value : end;
        }
        const CeilingRule rule = first_rule(&limits, values);
        if (!text_equal(ceiling_verdict(rule), ceiling_verdict(ceiling->rule))) {
            ceiling->alternative = rule;
        }
    }
    const bool may_be_luck = first_rule(&limits, seen) == RULE_GAP_LEFT && isnan(seen[SHRUNK_GAP]);
    ceiling->certain =
        ceiling->alternative == ceiling->rule && !may_be_luck && !isnan(readings[GAP].high);
}

/* What the leaders lose on the items that look broken. */
static double find_broken_room(const Field *field, const Utilities *utilities, double top) {
    Sum room = {0};
    Sum weights = {0};
    for (size_t task = 0; task < field->means->task_count; task++) {
        const double weight = task_weight(field->means, task);
        sum_add(&room,
                weight * field->broken[task] * (top - utilities->series[SERIES_LEADERS][task]));
        sum_add(&weights, weight);
    }
    return sum_total(room) / sum_total(weights);
}

/* The best of many guessers scores above chance, and the best of many equals may seem perfect. So
 * items are judged without that luck. A broken item is only suspected, and may prove to be none. */
static void give_verdict(const Field *field, const Utilities *utilities, const Estimate *estimates,
                         Estimate shrunk, Optimism optimism, const Thresholds *limits,
                         Ceiling *ceiling) {
    Estimate readings[READING_COUNT] = {[BEST] = estimates[SERIES_BEST],
                                        [LEADERS] = estimates[SERIES_LEADERS],
                                        [GAP] = estimates[SERIES_GAP],
                                        [SHRUNK_GAP] = shrunk};
    readings[SHRUNK_GAP].value = shrunk.low == 0 ? 0 : shrunk.value; /* it may all be luck */
    if (ceiling->goes_by_room) {
        const double broken_room = find_broken_room(field, utilities, limits->top);
        readings[BROKEN_ROOM] = (Estimate){.value = broken_room, .high = broken_room};
        readings[BEST].value -= optimism.best;
        readings[LEADERS].value -= optimism.leaders;
        ceiling->broken_room = broken_room / fabs(utilities->factor);
    }
    ceiling->best_luck = optimism.best / fabs(utilities->factor);
    ceiling->leaders_luck = optimism.leaders / fabs(utilities->factor);
    judge(*limits, readings, field->leaders_differ, ceiling);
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
        ceiling->cross_fitted_bound = ceiling->cross_fitted_gap = ceiling->shrunk_gap =
            estimate_undefined(ceiling->bound.method, "it needs repeated runs of every model");
    }
}

Status ceiling_measure(Context *context, const Scores *scores, const Scores *means,
                       const Field *field, double margin, Ceiling *ceiling) {
    *ceiling = (Ceiling){.margin = margin, .is_pass_fail = all_at_limits(scores)};
    Utilities utilities = utilities_of(scores);
    Estimate estimates[SERIES_COUNT];
    for (size_t series = 0; series < SERIES_COUNT; series++) {
        NEW(context->arena, utilities.series[series], scores->task_count);
    }
    TRY(order_by_mean(context, means, &ceiling->means, &ceiling->order));
    fill_series(means, field->baseline, ceiling, &utilities);
    TRY(cross_fit(context, scores, &utilities, &ceiling->cross_fitted_tasks));
    TRY(estimate_series(context, scores, &utilities, ceiling->is_pass_fail, estimates,
                        &ceiling->resamples));
    add_unseen_error(field, utilities.factor, estimates);
    Optimism optimism;
    TRY(find_optimism(context, field->means, &utilities, &optimism));
    Thresholds thresholds = {.tolerance = utilities.tolerance,
                             .leaders_differ = is_significant(field->test.p, context->level)};
    find_limits(means, margin, &utilities, ceiling, &thresholds);
    if (isnan(margin)) {
        find_margin(means, utilities.least_score, ceiling);
    }
    thresholds.margin = ceiling->margin * fabs(utilities.factor);
    ceiling->least_lead = find_least_lead(scores, ceiling, context->level);
    thresholds.detectable = fmax(field->detectable, ceiling->least_lead) * fabs(utilities.factor);
    /* No model can reach 0 seconds or 0 error, so an unbounded cost has no known best. */
    const bool is_cost = scores->scale.lower_is_better && isnan(ceiling->worst);
    thresholds.goes_by_room = ceiling->goes_by_room =
        scores->task_kind == TASK_ITEM && !isnan(ceiling->top) && !is_cost;
    settle_intervals(context, scores, ceiling, &thresholds, optimism, estimates);
    Estimate shrunk = estimate_undefined(NULL, NULL);
    if (ceiling->cross_fitted_tasks > 0) {
        TRY(shrink_gap(context, scores, means, &utilities, ceiling, estimates, &shrunk));
    }
    give_verdict(field, &utilities, estimates, shrunk, optimism, &thresholds, ceiling);
    ceiling->shrunk_gap = in_scores(shrunk, fabs(utilities.factor));
    keep_estimates(estimates, utilities.factor, ceiling);
    ceiling->headroom = fabs(ceiling->top - ceiling->leaders.value);
    return profile_tasks(context, means, &utilities, ceiling);
}
