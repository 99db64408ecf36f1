/* Estimating a scorecard's entries, from one test set or over splits. */
#include "commands/score/scorecard.h"

#include <math.h>

#include "commands/shared/inference.h"

static const double ROUNDING = 1e-12;

const CardEntry *scorecard_find(const Scorecard *card, const char *name) {
    for (size_t i = 0; i < card->entry_count; i++) {
        if (text_equal(card_entry_name(&card->entries[i]), name)) {
            return &card->entries[i];
        }
    }
    return NULL;
}

Status scorecards_spread(Arena *arena, const Scorecards *cards, const char *name, Moments *spread) {
    double *values = NULL;
    NEW(arena, values, cards->count);
    for (size_t i = 0; i < cards->count; i++) {
        const CardEntry *entry = scorecard_find(&cards->items[i], name);
        values[i] = entry == NULL ? NAN : entry->estimate.value;
    }
    *spread = moments_of(values, cards->count);
    return ASSAY_OK;
}

Status scorecard_open(Arena *arena, MetricList metrics, Scorecard *card) {
    NEW(arena, card->entries, metrics.count);
    card->entry_count = metrics.count;
    card->metrics = metrics;
    for (size_t i = 0; i < metrics.count; i++) {
        card->entries[i].metric = metrics.items[i];
        card->entries[i].scale = metric_scale_on(metrics.items[i], card->target);
    }
    return ASSAY_OK;
}

Status scorecard_on_rows(Context *context, const ModelPredictions *predictions,
                         const IntervalOptions *options, Scorecard *card) {
    const MetricList metrics = card->metrics;
    const ArenaMark mark = arena_mark(context->arena);
    Estimate *estimates = NULL;
    NEW(context->arena, estimates, metrics.count);
    TRY(estimate_on_rows(context, predictions, metrics, options, estimates));
    for (size_t i = 0; i < metrics.count; i++) {
        card->entries[i].estimate = estimates[i];
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

/* A metric that sets classes against each other rests on the rows outside the commonest one. */
static Resampling limit_trials(Resampling resampling, const Scorecard *card, const Metric *metric) {
    const Baseline *baseline = card->baseline;
    if (!metric_has_row_losses(metric) && baseline != NULL && baseline->majority_class != NULL) {
        const size_t units =
            resampling.tested_groups > 0 ? resampling.tested_groups : resampling.tested_rows;
        const double others = fmax(1, round((double)card->count * (1 - baseline->majority_share)));
        resampling.tested_groups = (size_t)fmin((double)units, others);
    }
    return resampling;
}

Status scorecard_over_splits(Context *context, SplitValues splits, Resampling resampling,
                             const Column *clusters, const IntervalOptions *options,
                             Scorecard *card) {
    const Resampling of_rows = resampling;
    /* Where all splits agree, the interval rests on the number of independent units. */
    if (clusters != NULL && clusters->level_count < resampling.tested_rows) {
        resampling.tested_rows = clusters->level_count;
    }
    card->split_count = splits.split_count;
    for (size_t metric = 0; metric < card->entry_count; metric++) {
        CardEntry *entry = &card->entries[metric];
        const size_t first = metric * splits.split_count;
        for (size_t i = first; i < first + splits.split_count; i++) {
            if (isnan(splits.values[i])) {
                entry->undefined_reason =
                    splits.reasons[i] != NULL ? splits.reasons[i] : "there are no rows";
                entry->undefined_splits++;
            }
        }
        const Resampling own = limit_trials(resampling, card, entry->metric);
        TRY(estimate_mean(context, split_values_mean(splits, metric, entry->metric, entry->scale),
                          (SamplingDesign){.resampling = &own}, options, &entry->estimate));
        if (metric_pools_folds(entry->metric, &resampling)) {
            split_values_widen(splits, metric, &of_rows, context->level, entry->scale,
                               &entry->estimate);
            if (resampling.folds > 1) {
                add_reading(context,
                            "Calibration, and metrics at a cutoff, pool each repeat's folds.");
            }
        }
        if (entry->undefined_splits == splits.split_count) {
            entry->estimate.reason = entry->undefined_reason;
        }
    }
    return ASSAY_OK;
}

BaselineCheck scorecard_check_baseline(const Scorecard *card) {
    for (size_t i = 0; card->baseline != NULL && i < card->entry_count; i++) {
        const CardEntry *entry = &card->entries[i];
        const Estimate estimate = entry->estimate;
        const double value = metric_baseline(entry->metric, card->baseline);
        /* A mean of roots is less than the root of the mean, and would flatter the model. */
        const MetricType *square = entry->metric->type->root_of;
        const bool yields_to_square = card->split_count > 0 && square != NULL &&
                                      scorecard_find(card, square->entry.name) != NULL;
        if (isfinite(value) && !isnan(estimate.value) && !yields_to_square) {
            const double sign = entry->scale.lower_is_better ? -1 : 1;
            const double worst = entry->scale.lower_is_better ? estimate.high : estimate.low;
            if (sign * (estimate.value - value) <= ROUNDING * value) {
                return (BaselineCheck){SKILL_NONE, entry, value};
            }
            return (BaselineCheck){sign * (worst - value) <= 0 ? SKILL_UNCLEAR : SKILL_SHOWN, entry,
                                   value};
        }
    }
    return (BaselineCheck){0};
}

Status scorecards_add(Arena *arena, Scorecards *cards, size_t count, Scorecard **added) {
    RESERVE(arena, cards->items, cards->capacity, cards->count + count);
    *added = cards->items + cards->count;
    cards->count += count;
    return ASSAY_OK;
}
