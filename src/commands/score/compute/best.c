/* The best of each data set's models, with its score corrected for the luck of being picked. */
#include "commands/score/compute.h"
#include "commands/score/left_out.h"

#include <math.h>

#include "data/aggregate.h"
#include "metric/evaluator.h"

/* The models that compete, by the first one's leading metric. */
typedef struct Selection {
    const Scorecard *cards; /* by model */
    CardDetails *details;
    Candidates candidates;
    size_t *models; /* by candidate */
} Selection;

static Status selection_open(Context *context, const MeanSample *rows, size_t first, size_t count,
                             ScoreFindings *findings, Selection *selection) {
    *selection =
        (Selection){.cards = findings->cards.items + first, .details = findings->details + first};
    NEW(context->arena, selection->models, count);
    return candidates_open(context, rows, count, selection->cards->entries->scale,
                           &selection->candidates);
}

static const CardEntry *entry_of(const Selection *selection, size_t model) {
    return scorecard_find(&selection->cards[model], card_entry_name(selection->cards->entries));
}

static Status enter(Context *context, Selection *selection, size_t model,
                    const MeanSample *sample) {
    selection->models[selection->candidates.count] = model;
    return candidates_add(context, &selection->candidates, sample,
                          entry_of(selection, model)->estimate);
}

static Status select_best(Context *context, const Selection *selection, int64_t resamples) {
    const Candidates *candidates = &selection->candidates;
    if (candidates->count >= MIN_CANDIDATES && candidates->block_count >= 2 &&
        scale_has_direction(candidates->scale)) {
        Winner winner;
        TRY(winner_estimate(context, candidates, resamples, &winner));
        const size_t model = selection->models[winner.candidate];
        selection->details[model].selected_by = entry_of(selection, model);
        selection->details[model].candidate_count = candidates->count;
        selection->details[model].winner = winner;
    }
    return ASSAY_OK;
}

static Status enter_predictions(Context *context, Selection *selection, size_t model,
                                const ModelPredictions *predictions) {
    const CardEntry *entry = entry_of(selection, model);
    if (entry == NULL || !isfinite(entry->estimate.value)) {
        return ASSAY_OK;
    }
    const Metric *metric = entry->metric;
    MetricEvaluator evaluator;
    Measurement found;
    TRY(evaluator_open(context, predictions, (MetricList){&metric, 1}, FOR_RESAMPLING, &evaluator));
    TRY(evaluator_measure(context, &evaluator, metric, &found));
    if (!isfinite(found.value) || !metric_has_influence(metric)) {
        return ASSAY_OK;
    }
    MeanSample sample;
    TRY(evaluator_influence(context, &evaluator, metric, &sample));
    return enter(context, selection, model, &sample);
}

Status best_of_predictions(Context *context, const Predictions *predictions, int64_t resamples,
                           size_t first, ScoreFindings *findings) {
    LeftOut left_out; /* whose rows cannot be resampled as a test set's */
    TRY(find_left_out(context->arena, predictions, &left_out));
    if (predictions->model_count < MIN_CANDIDATES || left_out.applies) {
        return ASSAY_OK;
    }
    Predictions pooled;
    TRY(predictions_pool(context, predictions, &pooled));
    ModelPredictions one_model = model_predictions(&pooled, 0);
    const MeanSample rows = sample_of_rows(&one_model);
    Selection selection;
    TRY(selection_open(context, &rows, first, pooled.model_count, findings, &selection));
    for (size_t model = 0; model < pooled.model_count; model++) {
        const ArenaMark mark = arena_mark(context->arena);
        one_model = model_predictions(&pooled, model);
        TRY(enter_predictions(context, &selection, model, &one_model));
        arena_rewind(context->arena, mark);
    }
    return select_best(context, &selection, resamples);
}

/* A model that lacks some items takes no part. */
Status best_of_scores(Context *context, const Scores *scores, int64_t resamples, size_t first,
                      ScoreFindings *findings) {
    if (scores->model_count < MIN_CANDIDATES || scores->task_kind != TASK_ITEM) {
        return ASSAY_OK;
    }
    Scores means;
    TRY(scores_aggregate(context, scores, &means));
    MeanSample sample = {.count = means.task_count,
                         .weights = means.design.weights,
                         .clusters = means.design.clusters,
                         .cluster_count = means.design.cluster_count};
    Selection selection;
    TRY(selection_open(context, &sample, first, means.model_count, findings, &selection));
    for (size_t model = 0; model < means.model_count; model++) {
        const Scorecard *card = &selection.cards[model];
        if (card->count == means.task_count && isfinite(card->entries->estimate.value)) {
            sample.values = scores_at(&means, model, 0);
            TRY(enter(context, &selection, model, &sample));
        }
    }
    return select_best(context, &selection, resamples);
}
