/* The geometry of ROC space: the convex hull, and the point that suits given costs or limits
 * (Provost and Fawcett 2001). */
#ifndef ASSAY_METRIC_HULL_H
#define ASSAY_METRIC_HULL_H

#include "base/arena.h"

/* The trivial classifiers, as model numbers. */
enum { ALWAYS_NEGATIVE = -2, ALWAYS_POSITIVE = -1 };

typedef struct Rates {
    double fpr;
    double tpr;
} Rates;

/* The weight of each class, or of the part of it that is predicted positive. At most 2^31. */
typedef struct ClassWeights {
    double negatives;
    double positives;
} ClassWeights;

typedef struct RocPoint {
    ClassWeights flagged;
    Rates rates;
    double threshold;  /* positive at or above it; NaN if the classifier has none */
    double next_score; /* any threshold above it gives this point too; NaN if unknown */
    int32_t model;
} RocPoint;

typedef struct PointList {
    RocPoint *items;
    size_t count;
    size_t capacity;
} PointList;

static inline Rates rates_of(ClassWeights flagged, ClassWeights totals) {
    return (Rates){flagged.negatives / totals.negatives, flagged.positives / totals.positives};
}

RocPoint trivial_point(int32_t model, ClassWeights totals);
MUST_USE Status point_list_add(Arena *arena, PointList *list, const RocPoint *point);

/* Extends a hull by a point that sorts after all before it, by fpr and then tpr. Only corners
 * stay. Of equal points, the lowest model number does. Exact if all weights are whole. */
MUST_USE Status hull_extend(Arena *arena, PointList *hull, const RocPoint *point);

/* The hull of points in any order and the trivial classifiers, from (0, 0) to (1, 1). */
MUST_USE Status hull_of(Arena *arena, const PointList *points, ClassWeights totals,
                        PointList *hull);

/* Whether a point, which is not above the hull, lies on it. */
bool hull_touches(const PointList *hull, const RocPoint *point);

/* The slope of the edge that ends at `corner`: infinite for the first, and 0 past the last. So a
 * corner is best from hull_slope(corner + 1) to hull_slope(corner). */
double hull_slope(const PointList *hull, size_t corner);

typedef struct CostPoint {
    double probability_cost;
    double normalized_cost;
} CostPoint;

/* The probability cost at an iso-performance slope: 1 / (1 + slope), and 0 if that is infinite. */
double probability_cost(double slope);

/* The cost curve of Drummond and Holte (2006) has a corner for each edge of a hull: the one that
 * ends at `corner`, from 0 to the hull's count. At that edge's probability cost x, the normalized
 * expected cost is (1 - tpr) x + fpr (1 - x). O(1). */
CostPoint hull_cost_point(const PointList *hull, size_t corner);

/* Where a classifier will be used. */
typedef struct Conditions {
    double prevalence;
    double cost_fp; /* beyond the cost of the right answer */
    double cost_fn;
    double cost_tn; /* of right answers, which no choice changes */
    double cost_tp;
    double max_fpr;    /* NaN for no limit */
    double min_recall; /* NaN for no limit; it decides only without `max_fpr` */
} Conditions;

static inline bool has_limit(const Conditions *conditions) {
    return !__builtin_isnan(conditions->max_fpr) || !__builtin_isnan(conditions->min_recall);
}

/* Of lines of equal cost: (1 - prevalence) cost_fp / (prevalence cost_fn); infinite if cost_fn is
 * 0. */
double iso_performance_slope(const Conditions *conditions);

/* prevalence tpr + (1 - prevalence) (1 - fpr). */
double expected_accuracy(const Conditions *conditions, Rates rates);

/* For each case: prevalence cost_fn (1 - tpr) + (1 - prevalence) cost_fp fpr; and that plus the
 * cost of right answers. */
double error_cost(const Conditions *conditions, Rates rates);
double expected_cost(const Conditions *conditions, Rates rates);

/* Whether `challenger` is strictly better. Without a limit, that is cheaper; with `max_fpr`, within
 * it and of higher tpr; with `min_recall`, reaching it. Ties go to the lower fpr, then to the
 * higher tpr. */
bool is_preferred(const Conditions *conditions, Rates challenger, Rates holder);

/* Replaces `best` by each of the points, in turn, that is preferred to it. */
void keep_preferred(const Conditions *conditions, const RocPoint *points, size_t count,
                    RocPoint *best);

/* Two neighbouring corners, of which each case gets one at random. */
typedef struct Mix {
    const RocPoint *corners; /* NULL if no mix beats a single corner */
    double second_share;
    Rates rates;
} Mix;

/* The point of the hull that is exactly at the limit. */
Mix hull_mix(const PointList *hull, const Conditions *conditions);

#endif
