/* Finding each model's weak slices, and testing them all as one family. */
#include "commands/score/slices.h"

#include "base/sort.h"
#include "infer/slices.h"

#include <math.h>

typedef struct Proposal {
    const Predictions *given;
    const Predictions *pooled;
    size_t model;
    const Scorecard *card;
    Half test;
    Slice slice;
} Proposal;

static Status add_conditions(Arena *arena, const SliceTerm *term, TextList *conditions) {
    const Bins *bins = term->bins;
    const char *name = bins->labels.name;
    const char *const *labels = bins->labels.levels;
    const int32_t known = (int32_t)(bins->labels.level_count - bins->has_missing);
    if (term->first == known || (bins->edges == NULL && term->first == term->last)) {
        const char *value = term->first == known ? "" : labels[term->first];
        return text_list_add(arena, conditions, phrase(arena, "%s=%s", name, value));
    }
    if (term->first > 0) {
        const char *low = bins->edges != NULL ? bins->edges[term->first - 1] : labels[term->first];
        TRY(text_list_add(arena, conditions, phrase(arena, "%s>=%s", name, low)));
    }
    if (term->last + 1 == known) {
        return ASSAY_OK;
    }
    return text_list_add(arena, conditions,
                         bins->edges != NULL ? phrase(arena, "%s<%s", name, bins->edges[term->last])
                                             : phrase(arena, "%s<=%s", name, labels[term->last]));
}

static Status measure_slice(Context *context, const Proposal *proposal,
                            const IntervalOptions *intervals, SliceResult *result) {
    const ArenaMark mark = arena_mark(context->arena);
    int32_t *rows;
    size_t count = 0;
    NEW_UNSET(context->arena, rows, proposal->test.count);
    for (size_t at = 0; at < proposal->test.count; at++) {
        rows[count] = proposal->test.rows[at];
        count += slice_holds(&proposal->slice, rows[count]);
    }
    Predictions selected = *proposal->pooled;
    selected.models += proposal->model;
    selected.model_count = 1;
    TRY(predictions_select(context, &selected, rows, count, &selected));
    const ModelPredictions own = model_predictions(&selected, 0);
    const MetricList metric = {proposal->card->metrics.items, 1};
    Journal unheard = {0}; /* the estimate has its own reason, and the notes would not say whose */
    Context quiet = *context;
    quiet.journal = &unheard;
    result->count = selected.items != NULL ? selected.item_count : count;
    result->estimate = estimate_undefined(NULL, "the other half has no such rows");
    const Status status = count == 0
                              ? ASSAY_OK
                              : estimate_on_rows(&quiet, &own, metric,
                                                 proposal->given->splits == NULL ? intervals : NULL,
                                                 &result->estimate);
    arena_free(&unheard.arena);
    arena_rewind(context->arena, mark);
    return status;
}

static Status propose(Context *context, const Predictions *given, const Scorecard *cards,
                      Proposal *proposals, size_t *count) {
    if (given->covariate_count == 0) {
        return BAD_INPUT(context,
                         "%s has no column for ⟦--slices⟧ to search; add some that describe the "
                         "rows, beside the actual values, predictions and ids",
                         given->name);
    }
    Predictions *pooled;
    Half search;
    Half test;
    NEW(context->arena, pooled, 1);
    TRY(predictions_pool(context, given, pooled));
    TRY(halve_rows(context, pooled, &search, &test));
    for (size_t model = 0; model < given->model_count && search.count > 0; model++) {
        const Metric *metric = cards[model].metrics.items[0];
        if (!scale_has_direction(metric->type->scale)) {
            return BAD_USAGE(context,
                             "%s is not best at either end, so no slice fails by it; put another "
                             "metric first in ⟦-m⟧, or give ⟦--by⟧",
                             metric->name);
        }
        Slice slices[MAX_SLICES];
        size_t found;
        TRY(propose_slices(context, pooled, model, metric, search, slices, &found));
        for (size_t index = 0; index < found; index++) {
            proposals[(*count)++] =
                (Proposal){given, pooled, model, &cards[model], test, slices[index]};
        }
    }
    return ASSAY_OK;
}

static Status order_slices(Context *context, const SliceResult *found, SliceFindings *findings) {
    double *keys;
    int32_t *order;
    NEW(context->arena, keys, findings->count);
    NEW(context->arena, order, findings->count);
    NEW(context->arena, findings->items, findings->count);
    for (size_t index = 0; index < findings->count; index++) {
        const double value = found[index].estimate.value;
        keys[index] = found[index].card->entries->scale.lower_is_better ? -value : value;
        findings->confirmed += is_significant(found[index].gap.p, context->level);
    }
    TRY(sort_order(context->arena, keys, findings->count, order));
    size_t next[] = {findings->confirmed, 0};
    for (size_t place = 0; place < findings->count; place++) {
        const SliceResult *own = &found[order[place]];
        findings->items[next[is_significant(own->gap.p, context->level)]++] = *own;
    }
    return ASSAY_OK;
}

Status score_slices(Context *context, const Results *results, const Scorecards *cards,
                    const IntervalOptions *intervals, SliceFindings *findings) {
    if (results->prediction_count == 0) {
        return BAD_USAGE(context, "⟦--slices⟧ is for predictions beside their actual values; for "
                                  "other results, name a column with ⟦--by⟧");
    }
    Proposal *proposals;
    SliceResult *found;
    *findings = (SliceFindings){0};
    NEW(context->arena, proposals, cards->count * MAX_SLICES);
    const Scorecard *card = cards->items;
    for (size_t set = 0; set < results->prediction_count; set++) {
        TRY(propose(context, &results->predictions[set], card, proposals, &findings->count));
        card += results->predictions[set].model_count;
    }
    NEW(context->arena, found, findings->count);
    for (size_t index = 0; index < findings->count; index++) {
        const Proposal *own = &proposals[index];
        const double factor = training_variance_factor(own->given);
        findings->variance_factor = fmax(findings->variance_factor, factor);
        found[index].card = own->card;
        for (size_t term = 0; term < own->slice.term_count; term++) {
            TRY(add_conditions(context->arena, &own->slice.terms[term], &found[index].conditions));
        }
        TRY(test_slice(context, own->pooled, own->model, own->card->metrics.items[0], &own->slice,
                       own->test, findings->count, factor, &found[index].gap));
        TRY(measure_slice(context, own, intervals, &found[index]));
    }
    return order_slices(context, found, findings);
}
