/* Estimating a scorecard's figures, from one test set or over splits. */
#include "commands/score/scorecard.h"

#include <math.h>

#include "infer/interval/catalog.h"
#include "infer/interval/splits.h"

const CardEntry *scorecard_find(const Scorecard *card, const char *name) {
    for (size_t i = 0; i < card->figure_count; i++) {
        if (text_equal(figure_name(&card->figures[i]), name)) {
            return &card->figures[i];
        }
    }
    return NULL;
}

Status scorecard_open(Arena *arena, MetricList metrics, Scorecard *card) {
    NEW(arena, card->figures, metrics.count);
    card->figure_count = metrics.count;
    card->metrics = metrics;
    for (size_t i = 0; i < metrics.count; i++) {
        card->figures[i].metric = metrics.items[i];
        card->figures[i].scale = metric_scale_on(metrics.items[i], card->target);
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
        card->figures[i].estimate = estimates[i];
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Estimate figure_over_splits(const Context *context, const double *values,
                            const Resampling *resampling, const IntervalOptions *options,
                            Scale scale) {
    return options->method == NULL
               ? estimate_over_splits(values, resampling, scale, context->level)
               : corrected_over_splits(values, resampling, scale, context->level);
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

static Estimate estimate_figure(const Context *context, const CardEntry *figure, SplitValues splits,
                                size_t first, const Resampling *resampling,
                                const IntervalOptions *options) {
    Scale scale = figure->scale;
    if (options->method == NULL && is_mean_error(figure->metric)) {
        return error_over_splits(splits.values + first, splits.row_deviations + first, resampling,
                                 scale, context->level);
    }
    scale.is_fraction |=
        figure->metric->type->interval == BY_DELONG; /* near 1, a few rows make all of its spread */
    return figure_over_splits(context, splits.values + first, resampling, options, scale);
}

void scorecard_over_splits(const Context *context, SplitValues splits, Resampling resampling,
                           const Column *clusters, const IntervalOptions *options,
                           Scorecard *card) {
    /* Where all splits agree, the interval rests on the number of independent units. */
    if (clusters != NULL && clusters->level_count < resampling.tested_rows) {
        resampling.tested_rows = clusters->level_count;
    }
    card->split_count = splits.split_count;
    for (size_t metric = 0; metric < card->figure_count; metric++) {
        CardEntry *figure = &card->figures[metric];
        const size_t first = metric * splits.split_count;
        for (size_t i = first; i < first + splits.split_count; i++) {
            if (isnan(splits.values[i])) {
                figure->undefined_reason =
                    splits.reasons[i] != NULL ? splits.reasons[i] : "there are no rows";
                figure->undefined_splits++;
            }
        }
        const Resampling own = limit_trials(resampling, card, figure->metric);
        figure->estimate = estimate_figure(context, figure, splits, first, &own, options);
        if (figure->undefined_splits == splits.split_count) {
            figure->estimate.reason = figure->undefined_reason;
        }
    }
}

Status check_split_interval(Context *context, const IntervalOptions *options, const char *splits,
                            const char *cure) {
    const IntervalMethod *named = NULL;
    TRY(interval_method_find(context, options->method, &named));
    if (named == NULL || named->kind == INTERVAL_OVER_SPLITS) {
        return ASSAY_OK;
    }
    return BAD_USAGE(context,
                     "⟦--interval %s⟧ is for one test set, and %s has many, which overlap in their "
                     "training rows; leave the flag out, or %s",
                     named->entry.name, splits, cure);
}
