/* The area A under the ROC curve up to a false positive rate f, on McClish's (1989) scale, where
 * guessing gives 1/2 and a perfect model 1: (1 + (A - f^2 / 2) / (f - f^2 / 2)) / 2. O(n) on the
 * sorted scores. Checked against scikit-learn's roc_auc_score with max_fpr. */
#include "base/sort.h"
#include "metric/roc_curve.h"

typedef struct Settings {
    double max_fpr;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(NUMBER, "max_fpr", Settings, max_fpr), .fallback = "0.1", .minimum = 1e-9,
     .maximum = 1, .help = "the false positive rate at which the area ends"},
    {0},
};

static double limit_of(const MetricInput *input) {
    return ((const Settings *)input->metric->settings)->max_fpr;
}

/* The derivative of McClish's scale in the area. */
static double stretch_of(double limit) {
    return 1 / (limit * (2 - limit));
}

/* Ties are broken at random, which spreads a segment's rows evenly along it. */
typedef struct Part {
    double share; /* of the segment that lies within the limit */
    double room;  /* the mean, over its positives, of the limit less their FPR, or 0 if more */
} Part;

static Part part_of(RocSegment segment, double limit) {
    const double room = limit - segment.above.fpr;
    const double width = segment.through.fpr - segment.above.fpr;
    const double share = room >= width ? 1 : room / width;
    return (Part){share, share * (room - share * width / 2)};
}

typedef struct Area {
    double area;
    double recall; /* at the limit */
} Area;

static Area area_to(const RocCurve *curve, double limit) {
    Area found = {0};
    for (RocCorner at = {0}; roc_next_corner(curve, &at) && at.segment.above.fpr < limit;) {
        const Part part = part_of(at.segment, limit);
        const double rise = at.segment.through.tpr - at.segment.above.tpr;
        found.area += rise * part.room;
        found.recall += rise * part.share;
    }
    return found;
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    const double limit = limit_of(input);
    if (roc_curve_check(input->statistics, found)) {
        found->value = 1 - (limit - area_to(input->statistics, limit).area) * stretch_of(limit);
    }
    return ASSAY_OK;
}

/* As for the whole area, a positive brings its own room, and a negative takes room from the
 * positives within the limit that it outscores (Dodd and Pepe 2003). */
static double influence_at(const RocCurve *curve, double limit, Area all, RocSegment segment,
                           bool is_positive) {
    const bool is_within = segment.above.fpr < limit;
    const Part part = is_within ? part_of(segment, limit) : (Part){0};
    if (is_positive) {
        return (part.room - all.area) / curve->positives.share;
    }
    const double rise = segment.through.tpr - segment.above.tpr;
    const double outscored =
        is_within ? all.recall - segment.above.tpr - rise * part.share * (1 - part.share / 2) : 0;
    return (limit * all.recall - all.area - outscored) / curve->negatives.share;
}

/* Only the rows within the limit differ among their class, so only those are sorted. */
static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const RocCurve *curve = input->statistics;
    const ScoredRows *rows = &curve->ranking->source;
    const double limit = limit_of(input);
    const double stretch = stretch_of(limit);
    const Area all = area_to(curve, limit);
    const double last = roc_crossing(curve, (Rates){.fpr = 1}, limit).score;
    const RocSegment beyond = {.above = {1, 1}, .through = {1, 1}};
    const double outside[] = {stretch * influence_at(curve, limit, all, beyond, false),
                              stretch * influence_at(curve, limit, all, beyond, true)};
    double *values = NULL;
    uint64_t *keys = NULL;
    int32_t *within = NULL;
    NEW_UNSET(context->arena, values, rows->count);
    NEW_UNSET(context->arena, keys, rows->count);
    NEW_UNSET(context->arena, within, rows->count);
    size_t count = 0;
    for (size_t row = 0; row < rows->count; row++) {
        const double score = rows->scores[row * rows->stride];
        values[row] = outside[rows->classes[row] == rows->positive];
        keys[count] = sort_key(-score);
        within[count] = (int32_t)row;
        count += score >= last;
    }
    TRY(sort_keys(context->arena, keys, within, count));
    RocCorner at = {0};
    bool has_corner = roc_next_corner(curve, &at);
    for (size_t i = 0; i < count; i++) {
        while (has_corner && sort_key(-at.segment.score) < keys[i]) {
            has_corner = roc_next_corner(curve, &at);
        }
        RocSegment segment = has_corner ? at.segment : beyond;
        if (has_corner &&
            sort_key(-segment.score) != keys[i]) { /* a negative between two corners */
            segment.above.fpr = segment.through.fpr = 0;
            segment.through.tpr = segment.above.tpr;
        }
        values[within[i]] = stretch * influence_at(curve, limit, all, segment,
                                                   rows->classes[within[i]] == rows->positive);
    }
    sample->values = values;
    return ASSAY_OK;
}

/* A negative with the highest score takes room from all the positives within the limit, which
 * may truly lie somewhat further on. */
static Coarseness coarseness(const MetricInput *input) {
    const RocCurve *curve = input->statistics;
    const double limit = limit_of(input);
    const double span = level_margin(limit, curve->negatives.size, SLOPE_SPAN);
    const double recall = roc_crossing(curve, (Rates){.fpr = 1}, limit + span / 2).above.tpr;
    return (Coarseness){.row = stretch_of(limit) * recall / curve->negatives.size};
}

static const Stepped stepped = {coarseness};

const MetricType partial_auc_metric = {
    .entry = {"partial_auc", "the auc up to a false positive rate, scaled so that guessing is 0.5",
              parameters, sizeof(Settings)},
    OF_ROC_CURVE,
    .scale.maximum = 1,
    .traits = METRIC_SHARES_STATISTICS | METRIC_IS_STEPPED,
    .value = value,
    .influence = influence,
    .details = &stepped,
};
