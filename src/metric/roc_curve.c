/* Reading the ROC curve from sorted scores. */
#include "metric/roc_curve.h"

#include "base/moments.h"
#include "base/sort.h"
#include "metric/class_sizes.h"
#include "metric/probability.h"
#include "metric/ranked.h"
#include "metric/ranking/steps.h"

static const double ROUNDING = 1e-13; /* of a rate */

static Status open_side(Arena *arena, const RankedSide *rows, double total, RocSide *side) {
    *side = (RocSide){rows, NULL, rows->weight / total, (double)rows->count};
    if (rows->weights == NULL) {
        return ASSAY_OK;
    }
    double *passed = NULL;
    NEW_UNSET(arena, passed, rows->count + 1);
    Sum sum = {0};
    double squares = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const double share = rows->weights[i] / rows->weight;
        passed[i] = fmin(sum_total(sum) / rows->weight, 1);
        sum_add(&sum, rows->weights[i]);
        squares += share * share;
    }
    passed[rows->count] = 1;
    side->passed = passed;
    side->size = 1 / squares;
    return ASSAY_OK;
}

Status roc_curve_statistics(Context *context, const StatisticsRequest *request,
                            const void **statistics) {
    StatisticsRequest own = *request;
    own.earlier = own.earlier == NULL ? NULL : ((const RocCurve *)own.earlier)->ranking;
    const void *sorted = NULL;
    TRY(ranking_statistics(context, &own, &sorted));
    RocCurve *curve = NULL;
    NEW(context->arena, curve, 1);
    *statistics = curve;
    const Ranking *ranking = curve->ranking = sorted;
    if (!(ranking->positives.weight > 0 && ranking->negatives.weight > 0)) {
        curve->reason = ranking->positives.weight > 0 ? "no row is negative" : "no row is positive";
        return ASSAY_OK;
    }
    const double total = ranking->positives.weight + ranking->negatives.weight;
    TRY(open_side(context->arena, &ranking->positives, total, &curve->positives));
    return open_side(context->arena, &ranking->negatives, total, &curve->negatives);
}

Status roc_curve_no_information(Context *context, const MetricInput *input, double *value) {
    ModelPredictions all = *input->predictions;
    const int32_t positive = scored_class(&all.actual);
    const double *shares = NULL;
    int32_t *classes = NULL;
    TRY(class_shares(context->arena, &all, &shares));
    NEW_UNSET(context->arena, classes, all.count);
    for (size_t row = 0; row < all.count; row++) {
        classes[row] = positive;
    }
    all.actual.classes = classes;
    Measurement found = {.value = NAN};
    if (shares[0] > 0 && shares[1] > 0) {
        const void *sorted = NULL;
        TRY(ranking_statistics(context, &(StatisticsRequest){.predictions = &all}, &sorted));
        RocCurve diagonal = {.ranking = sorted};
        TRY(open_side(context->arena, &diagonal.ranking->positives, 1, &diagonal.positives));
        diagonal.negatives = diagonal.positives;
        diagonal.positives.share = shares[positive];
        diagonal.negatives.share = shares[1 - positive];
        TRY(input->metric->type->value(context, &(MetricInput){input->metric, &all, &diagonal},
                                       &found));
    }
    *value = found.value;
    return ASSAY_OK;
}

bool roc_curve_check(const RocCurve *curve, Measurement *found) {
    found->reason = curve->reason;
    if (curve->ranking->positives.count < 2 || curve->ranking->negatives.count < 2) {
        found->no_interval = "an interval needs at least two positives and two negatives";
    }
    return curve->reason == NULL;
}

static double rate_at(const RocSide *side, size_t place) {
    return side->passed != NULL ? side->passed[place] : (double)(int64_t)place / side->rows->weight;
}

/* How many rows have a key below this one. */
static size_t place_of(const RocSide *side, uint64_t key) {
    size_t low = 0;
    for (size_t high = side->rows->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (side->rows->keys[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Rates rates_before(const RocCurve *curve, uint64_t key) {
    return (Rates){rate_at(&curve->positives, place_of(&curve->positives, key)),
                   rate_at(&curve->negatives, place_of(&curve->negatives, key))};
}

/* The first of one side's keys whose rows take the mixture past the level, or NO_KEY. */
static uint64_t crossing_key(const RocCurve *curve, const RankedSide *side, Rates mixture,
                             double level) {
    size_t low = 0;
    for (size_t high = side->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const Rates rates = rates_before(curve, side->keys[middle] + 1);
        if (mixture.tpr * rates.tpr + mixture.fpr * rates.fpr > level + ROUNDING) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return key_at(side, low);
}

RocSegment roc_crossing(const RocCurve *curve, Rates mixture, double level) {
    if (level < 0) {
        return (RocSegment){.score = INFINITY};
    }
    const uint64_t one = crossing_key(curve, curve->positives.rows, mixture, level);
    const uint64_t other = crossing_key(curve, curve->negatives.rows, mixture, level);
    const uint64_t key = one < other ? one : other;
    return (RocSegment){key == NO_KEY ? -(double)INFINITY : -sort_key_value(key),
                        rates_before(curve, key), rates_before(curve, key + 1)};
}

RocCorner roc_corners_from(const RocCurve *curve, double score) {
    const uint64_t key = sort_key(-score);
    return (RocCorner){.positive_end = place_of(&curve->positives, key),
                       .negative_end = place_of(&curve->negatives, key)};
}

bool roc_next_corner(const RocCurve *curve, RocCorner *corner) {
    const RankedSide *positives = curve->positives.rows;
    const RankedSide *negatives = curve->negatives.rows;
    const uint64_t key = key_at(positives, corner->positive_end);
    if (key == NO_KEY) {
        return false;
    }
    size_t positive = corner->positive_end;
    size_t negative = place_of_limit(negatives, corner->negative_end, key);
    corner->segment.score = -sort_key_value(key);
    corner->segment.above =
        (Rates){rate_at(&curve->positives, positive), rate_at(&curve->negatives, negative)};
    while (key_at(positives, positive) == key) {
        positive++;
    }
    while (key_at(negatives, negative) == key) {
        negative++;
    }
    corner->segment.through =
        (Rates){rate_at(&curve->positives, positive), rate_at(&curve->negatives, negative)};
    corner->positive_end = positive;
    corner->negative_end = negative;
    return true;
}

typedef struct CutoffRows {
    const ScoredRows *rows;
    CutoffInfluence influence;
} CutoffRows;

static void fill_influence(const void *source, size_t first, size_t count, double *values) {
    const ScoredRows *rows = ((const CutoffRows *)source)->rows;
    const CutoffInfluence at = ((const CutoffRows *)source)->influence;
    const double flagged[] = {0, at.tied_share, 1};
    for (size_t row = first; row < first + count; row++) {
        const double score = rows->scores[row * rows->stride];
        const bool side = rows->classes[row] == rows->positive;
        values[row - first] =
            at.base[side] + at.if_flagged[side] * flagged[(score >= at.score) + (score > at.score)];
    }
}

Status cutoff_sample(Arena *arena, const RocCurve *curve, CutoffInfluence influence,
                     MeanSample *sample) {
    CutoffRows *source = NULL;
    NEW(arena, source, 1);
    *source = (CutoffRows){&curve->ranking->source, influence};
    sample->fill = fill_influence;
    sample->source = source;
    return ASSAY_OK;
}
