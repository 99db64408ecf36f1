/* The ROC convex hull by Andrew's monotone chain, and the choice of a point. */
#include "metric/hull.h"

#include "base/sort.h"
#include <math.h>

/* Relative differences that are put down to rounding: in a coordinate, and in a cost or rate. */
static const double COORDINATE_ROUNDING = 1e-14;
static const double TIE = 1e-12;

RocPoint trivial_point(int32_t model, ClassWeights totals) {
    RocPoint point = {.threshold = NAN, .next_score = NAN, .model = model};
    if (model == ALWAYS_POSITIVE) {
        point.flagged = totals;
        point.rates = (Rates){1, 1};
    }
    return point;
}

Status point_list_add(Arena *arena, PointList *list, const RocPoint *point) {
    if (list->count == list->capacity) {
        RESERVE(arena, list->items, list->capacity, list->count + 1);
    }
    list->items[list->count++] = *point;
    return ASSAY_OK;
}

/* For numbers that are not negative. */
static bool is_close(double a, double b, double tolerance) {
    return fabs(a - b) <= tolerance * (a > b ? a : b);
}

static bool is_whole(ClassWeights point) {
    return point.negatives == floor(point.negatives) && point.positives == floor(point.positives);
}

/* Whether `middle` is above the line from `first` to `last` (1), on it (0) or below it (-1). */
static int side_of(ClassWeights first, ClassWeights middle, ClassWeights last) {
    const double run = last.negatives - first.negatives;
    const double rise = last.positives - first.positives;
    const double middle_run = middle.negatives - first.negatives;
    const double middle_rise = middle.positives - first.positives;
    const double area = run * middle_rise - rise * middle_run;
    if (fabs(area) > COORDINATE_ROUNDING * (run * last.positives + fabs(rise) * last.negatives)) {
        return area > 0 ? 1 : -1;
    }
    if (area == 0 && run * rise < 0x1p53) {
        return 0;
    }
    if (!is_whole(first) || !is_whole(middle) || !is_whole(last)) {
        return 0;
    }
    const int64_t exact = (int64_t)run * (int64_t)middle_rise - (int64_t)rise * (int64_t)middle_run;
    return (exact > 0) - (exact < 0);
}

Status hull_extend(Arena *arena, PointList *hull, const RocPoint *point) {
    const ClassWeights next = point->flagged;
    if (hull->count > 0) {
        RocPoint *last = &hull->items[hull->count - 1];
        if (is_close(last->flagged.negatives, next.negatives, COORDINATE_ROUNDING) &&
            is_close(last->flagged.positives, next.positives, COORDINATE_ROUNDING)) {
            *last = point->model < last->model ? *point : *last;
            return ASSAY_OK;
        }
        if (next.positives < last->flagged.positives) {
            return ASSAY_OK;
        }
    }
    while (hull->count >= 2 && side_of(hull->items[hull->count - 2].flagged,
                                       hull->items[hull->count - 1].flagged, next) <= 0) {
        hull->count--;
    }
    return point_list_add(arena, hull, point);
}

Status hull_of(Arena *arena, const PointList *points, ClassWeights totals, PointList *hull) {
    const size_t count = points->count;
    double *keys;
    int32_t *by_tpr;
    int32_t *by_fpr;
    NEW(arena, keys, count);
    NEW(arena, by_tpr, count);
    NEW(arena, by_fpr, count);
    for (size_t i = 0; i < count; i++) {
        keys[i] = points->items[i].flagged.positives;
    }
    TRY(sort_order(arena, keys, count, by_tpr));
    for (size_t i = 0; i < count; i++) {
        keys[i] = points->items[by_tpr[i]].flagged.negatives;
    }
    TRY(sort_order(arena, keys, count, by_fpr));

    const RocPoint first = trivial_point(ALWAYS_NEGATIVE, totals);
    const RocPoint last = trivial_point(ALWAYS_POSITIVE, totals);
    *hull = (PointList){0};
    TRY(hull_extend(arena, hull, &first));
    for (size_t i = 0; i < count; i++) {
        TRY(hull_extend(arena, hull, &points->items[by_tpr[by_fpr[i]]]));
    }
    return hull_extend(arena, hull, &last);
}

bool hull_touches(const PointList *hull, const RocPoint *point) {
    size_t low = 1;
    for (size_t high = hull->count - 1; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (hull->items[middle].flagged.negatives < point->flagged.negatives) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return side_of(hull->items[low - 1].flagged, point->flagged, hull->items[low].flagged) >= 0;
}

double hull_slope(const PointList *hull, size_t corner) {
    if (corner == 0 || corner == hull->count) {
        return corner == 0 ? INFINITY : 0;
    }
    const ClassWeights totals = hull->items[hull->count - 1].flagged;
    const ClassWeights from = hull->items[corner - 1].flagged;
    const ClassWeights to = hull->items[corner].flagged;
    const double run = (to.negatives - from.negatives) * totals.positives;
    return run > 0 ? (to.positives - from.positives) * totals.negatives / run : INFINITY;
}

double probability_cost(double slope) {
    return 1 / (1 + slope);
}

CostPoint hull_cost_point(const PointList *hull, size_t corner) {
    const Rates rates = hull->items[corner < hull->count ? corner : corner - 1].rates;
    const double share = probability_cost(hull_slope(hull, corner));
    return (CostPoint){share, (1 - rates.tpr) * share + rates.fpr * (1 - share)};
}

double iso_performance_slope(const Conditions *conditions) {
    const double odds = (1 - conditions->prevalence) / conditions->prevalence;
    return conditions->cost_fn > 0 ? odds * (conditions->cost_fp / conditions->cost_fn) : INFINITY;
}

double expected_accuracy(const Conditions *conditions, Rates rates) {
    return conditions->prevalence * rates.tpr + (1 - conditions->prevalence) * (1 - rates.fpr);
}

double error_cost(const Conditions *conditions, Rates rates) {
    return conditions->prevalence * conditions->cost_fn * (1 - rates.tpr) +
           (1 - conditions->prevalence) * conditions->cost_fp * rates.fpr;
}

double expected_cost(const Conditions *conditions, Rates rates) {
    return error_cost(conditions, rates) + conditions->prevalence * conditions->cost_tp +
           (1 - conditions->prevalence) * conditions->cost_tn;
}

static bool meets_limit(const Conditions *conditions, Rates rates) {
    if (!isnan(conditions->max_fpr)) {
        return rates.fpr <= conditions->max_fpr * (1 + TIE);
    }
    return isnan(conditions->min_recall) || rates.tpr >= conditions->min_recall * (1 - TIE);
}

bool is_preferred(const Conditions *conditions, Rates challenger, Rates holder) {
    if (!has_limit(conditions)) {
        /* What each rate's change costs, so that 1 - tpr loses no digits. */
        const double miss = conditions->prevalence * conditions->cost_fn;
        const double alarm = (1 - conditions->prevalence) * conditions->cost_fp;
        const double gain = miss * challenger.tpr + alarm * holder.fpr;
        const double loss = miss * holder.tpr + alarm * challenger.fpr;
        if (!is_close(gain, loss, TIE)) {
            return gain > loss;
        }
    } else if (!meets_limit(conditions, challenger) || !meets_limit(conditions, holder)) {
        return meets_limit(conditions, challenger);
    } else if (!isnan(conditions->max_fpr) && !is_close(challenger.tpr, holder.tpr, TIE)) {
        return challenger.tpr > holder.tpr;
    }
    if (!is_close(challenger.fpr, holder.fpr, TIE)) {
        return challenger.fpr < holder.fpr;
    }
    return challenger.tpr > holder.tpr * (1 + TIE);
}

void keep_preferred(const Conditions *conditions, const RocPoint *points, size_t count,
                    RocPoint *best) {
    for (size_t i = 0; i < count; i++) {
        if (is_preferred(conditions, points[i].rates, best->rates)) {
            *best = points[i];
        }
    }
}

Mix hull_mix(const PointList *hull, const Conditions *conditions) {
    const bool limits_fpr = !isnan(conditions->max_fpr);
    const double limit = limits_fpr ? conditions->max_fpr : conditions->min_recall;
    for (size_t corner = 1; corner < hull->count; corner++) {
        const Rates from = hull->items[corner - 1].rates;
        const Rates to = hull->items[corner].rates;
        const double start = limits_fpr ? from.fpr : from.tpr;
        const double end = limits_fpr ? to.fpr : to.tpr;
        /* On a level or upright edge, one end is at least as good as any mix. */
        if (start * (1 + TIE) < limit && limit < end * (1 - TIE) && from.fpr < to.fpr &&
            from.tpr < to.tpr) {
            const double share = (limit - start) / (end - start);
            const Rates rates = {limits_fpr ? limit : from.fpr + share * (to.fpr - from.fpr),
                                 limits_fpr ? from.tpr + share * (to.tpr - from.tpr) : limit};
            return (Mix){&hull->items[corner - 1], share, rates};
        }
    }
    return (Mix){0};
}
