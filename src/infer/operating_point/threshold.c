/* The thresholds that a score test cannot tell from the best. A resample's best threshold is always
 * some positive row's score, so percentiles of those alone miss the truth where positives are few.
 */
#include "base/cxx.h"
#include "infer/operating_point/tally.h"
#include <math.h>

/* How many independent rows each class is worth, by how alike the chosen point treats the rows of
 * one unit. */
static Status independent_rows(Context *context, const Choice *choice, ClassWeights *counts) {
    const TestRows *rows = &choice->rows;
    const ScoredRows *source = &choice->curves[choice->best.model].source;
    *counts = rows->effective_rows;
    if (rows->units == NULL) {
        return ASSAY_OK;
    }
    const ArenaMark mark = arena_mark(context->arena);
    const double rates[2] = {choice->best.rates.fpr, choice->best.rates.tpr};
    double(*residuals)[2];
    double by_row[2] = {0};
    double by_unit[2] = {0};
    NEW(context->arena, residuals, rows->unit_count);
    for (size_t row = 0; row < source->count; row++) {
        const bool is_positive = source->classes[row] == source->positive;
        const bool is_flagged = source->scores[row * source->stride] >= choice->best.threshold;
        const double residual = test_row_weight(rows, row) * (is_flagged - rates[is_positive]);
        residuals[rows->units[row]][is_positive] += residual;
        by_row[is_positive] += residual * residual;
    }
    for (size_t unit = 0; unit < rows->unit_count; unit++) {
        by_unit[0] += residuals[unit][0] * residuals[unit][0];
        by_unit[1] += residuals[unit][1] * residuals[unit][1];
    }
    arena_rewind(context->arena, mark);
    /* A class that is treated all alike gives NaN, which fmax passes over. */
    counts->negatives = fmin(counts->negatives, fmax(counts->negatives * by_row[0] / by_unit[0],
                                                     rows->effective_units.negatives));
    counts->positives = fmin(counts->positives, fmax(counts->positives * by_row[1] / by_unit[1],
                                                     rows->effective_units.positives));
    return ASSAY_OK;
}

typedef struct ThresholdTest {
    const Choice *choice;
    ClassWeights counts;
    double one_sided; /* normal deviates */
    double two_sided;
} ThresholdTest;

/* If two thresholds cost the same, each row between them is positive with the chance at which
 * flagging it breaks even. Its variance is then the product of what the two errors cost. */
static bool may_be_cheapest(const ThresholdTest *test, Rates rates) {
    const Choice *choice = test->choice;
    const ClassWeights counts =
        choice->costed != NULL ? choice->costed->effective_units : test->counts;
    const double miss = probability_cost(iso_performance_slope(&choice->conditions));
    const double alarm = 1 - miss;
    const double more_alarms = rates.costed_fpr - choice->best.rates.costed_fpr;
    const double more_found = rates.costed_tpr - choice->best.rates.costed_tpr;
    const double between = fabs(more_alarms * counts.negatives + more_found * counts.positives);
    const double variance = between * (miss / counts.positives) * (alarm / counts.negatives);
    return alarm * more_alarms - miss * more_found <= test->one_sided * sqrt(variance);
}

/* It may keep to the limits, and either be at one that decides or be the cheapest. */
static bool may_be_best(const ThresholdTest *test, Rates rates) {
    const Conditions *conditions = &test->choice->conditions;
    bool may_be_limit = false;
    bool may_bind = conditions->has_limit && !conditions->minimises_cost;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (isnan(conditions->limits[limit]) || (limit == MIN_RECALL && conditions->has_cap)) {
            continue;
        }
        const double deviate = limit_deviate(conditions, limit, rates, test->counts);
        if (deviate < -test->two_sided) {
            return false;
        }
        may_be_limit |= deviate <= test->two_sided;
        may_bind |= limit_deviate(conditions, limit, test->choice->best.rates, test->counts) <=
                    test->two_sided;
    }
    return (may_bind && may_be_limit) ||
           (conditions->minimises_cost && may_be_cheapest(test, rates));
}

void threshold_range(const PointList *candidates, Pick pick, double *low, double *high) {
    if (pick.model < 0) {
        *low = *high = pick.model == ALWAYS_NEGATIVE ? INFINITY : -INFINITY;
        return;
    }
    const RocPoint *point = &candidates->items[pick.candidate];
    *high = point->threshold;
    *low = pick.candidate + 1 < candidates->count ? point[1].threshold
                                                  : fmin(point->next_score, point->threshold);
}

/* Precision need not fall with the threshold, so a point that may be at that limit can still be
 * beaten by a later one. This is the greatest recall that surely keeps to the caps, or 0. */
static double sure_recall(const ThresholdTest *test, const PointList *candidates) {
    const Conditions *conditions = &test->choice->conditions;
    double recall = 0;
    for (size_t i = 0; conditions->has_cap && !conditions->minimises_cost && i < candidates->count;
         i++) {
        const Rates rates = candidates->items[i].rates;
        bool is_sure = true;
        for (Limit cap = 0; cap < MIN_RECALL; cap++) {
            is_sure &= !(limit_deviate(conditions, cap, rates, test->counts) <= test->two_sided);
        }
        recall = is_sure ? rates.tpr : recall;
    }
    return recall;
}

Status widen_threshold(Context *context, const Choice *choice, Estimate *threshold) {
    ThresholdTest test = {.choice = choice,
                          .one_sided = fmax(0, normal_quantile(context->level)),
                          .two_sided = normal_quantile((1 + context->level) / 2)};
    TRY(independent_rows(context, choice, &test.counts));
    const PointList *candidates = &choice->curves[choice->best.model].candidates;
    const double least_recall = sure_recall(&test, candidates);
    for (size_t i = 0; i < candidates->count; i++) {
        const Rates rates = candidates->items[i].rates;
        if (rates.tpr >= least_recall && may_be_best(&test, rates)) {
            double low;
            double high;
            threshold_range(candidates, (Pick){.model = choice->best.model, .candidate = i}, &low,
                            &high);
            threshold->low = fmin(threshold->low, low);
            threshold->high = fmax(threshold->high, high);
        }
    }
    threshold->high =
        least_recall == 0 && may_be_best(&test, plain_rates(0, 0)) ? INFINITY : threshold->high;
    threshold->low = may_be_best(&test, plain_rates(1, 1)) ? -INFINITY : threshold->low;
    return ASSAY_OK;
}
