/* The ROC convex hull by Andrew's monotone chain. */
#include "metric/hull.h"

#include "base/sort.h"
#include <math.h>

/* A relative difference in a coordinate that is put down to rounding. */
static const double COORDINATE_ROUNDING = 1e-14;

RocPoint trivial_point(int32_t model, ClassWeights totals) {
    RocPoint point = {.threshold = NAN, .next_score = NAN, .model = model};
    if (model == ALWAYS_POSITIVE) {
        point.flagged = totals;
        point.rates = plain_rates(1, 1);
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
