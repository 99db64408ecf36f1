/* Gathering the candidates of each data set, and reporting the winner's corrected score. */
#include "commands/score/report/best.h"

#include <math.h>

#include "commands/score/compute.h"
#include "data/aggregate.h"
#include "infer/interval/catalog.h"
#include "infer/winner.h"
#include "metric/evaluator.h"
#include "report/section.h"

typedef struct Field {
    const Scorecard *cards; /* by model */
    const char *metric;
    Candidates candidates;
    const Scorecard **entered; /* by candidate */
} Field;

static Status field_open(Context *context, const MeanSample *rows, size_t model_count,
                         const CardEntry *figure, Field *field) {
    field->metric = figure_name(figure);
    NEW(context->arena, field->entered, model_count);
    return candidates_open(context, rows, model_count, figure->scale, &field->candidates);
}

static Status enter(Context *context, Field *field, size_t model, const MeanSample *sample) {
    const Scorecard *card = &field->cards[model];
    field->entered[field->candidates.count] = card;
    return candidates_add(context, &field->candidates, sample,
                          scorecard_find(card, field->metric)->estimate);
}

static Status enter_outcomes(Context *context, Field *field, size_t model,
                             const ModelPredictions *predictions) {
    const CardEntry *figure = scorecard_find(&field->cards[model], field->metric);
    if (figure == NULL || !isfinite(figure->estimate.value)) {
        return ASSAY_OK;
    }
    const Metric *metric = figure->metric;
    MetricEvaluator evaluator;
    Measurement found;
    TRY(evaluator_open(context, predictions, (MetricList){&metric, 1}, FOR_RESAMPLING, &evaluator));
    TRY(evaluator_measure(context, &evaluator, metric, &found));
    if (!isfinite(found.value)) {
        return ASSAY_OK;
    }
    MeanSample sample;
    TRY(evaluator_influence(context, &evaluator, metric, &sample));
    return enter(context, field, model, &sample);
}

static Status field_of_predictions(Context *context, const Predictions *predictions, Field *field) {
    if (predictions->model_count < MIN_CANDIDATES) {
        return ASSAY_OK;
    }
    Predictions pooled;
    TRY(predictions_pool(context, predictions, &pooled));
    ModelPredictions one_model = model_predictions(&pooled, 0);
    const MeanSample rows = sample_of_rows(&one_model);
    TRY(field_open(context, &rows, pooled.model_count, field->cards->figures, field));
    for (size_t model = 0; model < pooled.model_count; model++) {
        const ArenaMark mark = arena_mark(context->arena);
        one_model = model_predictions(&pooled, model);
        TRY(enter_outcomes(context, field, model, &one_model));
        arena_rewind(context->arena, mark);
    }
    return ASSAY_OK;
}

/* A model that lacks some items takes no part. */
static Status field_of_scores(Context *context, const Scores *scores, Field *field) {
    if (scores->model_count < MIN_CANDIDATES || scores->task_kind != TASK_ITEM) {
        return ASSAY_OK;
    }
    Scores means;
    TRY(scores_aggregate(context, scores, &means));
    MeanSample sample = {.count = means.task_count,
                         .clusters = means.design.clusters,
                         .cluster_count = means.design.cluster_count};
    TRY(field_open(context, &sample, means.model_count, field->cards->figures, field));
    for (size_t model = 0; model < means.model_count; model++) {
        const Scorecard *card = &field->cards[model];
        if (card->count == means.task_count && isfinite(card->figures->estimate.value)) {
            sample.values = scores_at(&means, model, 0);
            TRY(enter(context, field, model, &sample));
        }
    }
    return ASSAY_OK;
}

typedef struct Teller {
    Report *report;
    int64_t resamples;
    bool has_several; /* data sets */
    Value *list;      /* made when first needed */
} Teller;

static Value *winner_entry(Teller *teller, Style style) {
    if (teller->list != NULL) {
        return put_object(teller->list, NULL);
    }
    teller->list = put_list(report_root(teller->report), "winners");
    if (teller->has_several) {
        View *view = report_table(teller->report, "winners", teller->list,
                                  "The best model, corrected for the luck of being picked");
        view_column(view, "data set", "dataset", STYLE_PLAIN);
        view_column(view, "best", "model", STYLE_PLAIN);
        view_column(view, "as measured", "naive.value", style);
        view_column(view, "to expect", "corrected", style);
    }
    return put_object(teller->list, NULL);
}

static Status tell_winner(Context *context, const Field *field, Teller *teller) {
    const Candidates *candidates = &field->candidates;
    if (candidates->count < MIN_CANDIDATES || candidates->block_count < 2) {
        return ASSAY_OK;
    }
    Winner winner;
    TRY(winner_estimate(context, candidates, teller->resamples, &winner));
    const Scorecard *card = field->entered[winner.candidate];
    const Estimate naive = candidates->naive[winner.candidate];
    const Style style = candidates->scale.is_fraction ? STYLE_PERCENT : STYLE_PLAIN;
    Value *entry = winner_entry(teller, style);
    put_text(entry, "dataset", card->dataset);
    put_text(entry, "model", card->model);
    put_text(entry, "metric", field->metric);
    put_count(entry, "candidates", candidates->count);
    put_estimate(entry, "naive", naive);
    put_estimate(entry, "corrected", winner.corrected);
    put_number(entry, "optimism", fabs(naive.value - winner.corrected.value));
    put_number(entry, "win_share", winner.win_rate);
    report_method(teller->report,
                  "The best model's score is corrected for its selection by the bootstrap of "
                  "Tsamardinos et al. (2018), with %s resamples.",
                  number_count(winner.resamples).text);
    if (teller->has_several) {
        return ASSAY_OK;
    }
    const NumberText measured = show(naive.value, style);
    if (text_equal(measured.text, show(winner.corrected.value, style).text)) {
        report_paragraph(teller->report,
                         "Picking %s as the best of %s does not flatter its score of %s.",
                         card->model, number_count(candidates->count).text, measured.text);
    } else {
        report_answer(teller->report,
                      "The best of %s owes some of its score to luck. If you pick %s for its %s, "
                      "expect %s (%s) on new data.",
                      number_count(candidates->count).text, card->model, measured.text,
                      show(winner.corrected.value, style).text,
                      show_interval(winner.corrected, style).text);
    }
    return ASSAY_OK;
}

Status tell_winners(Context *context, const Results *results, const Scorecards *cards,
                    const IntervalOptions *intervals, Report *report) {
    const size_t count = results->prediction_count + scores_benchmark_count(results->scores);
    Teller teller = {.report = report, .resamples = intervals->resamples, .has_several = count > 1};
    const Scorecard *next = cards->items;
    for (size_t i = 0; i < count; i++) {
        const ArenaMark mark = arena_mark(context->arena);
        Field field = {.cards = next};
        if (i < results->prediction_count) {
            const Predictions *predictions = &results->predictions[i];
            TRY(field_of_predictions(context, predictions, &field));
            next += predictions->model_count;
        } else {
            const Scores *scores = scores_benchmark(results->scores, i - results->prediction_count);
            TRY(field_of_scores(context, scores, &field));
            next += scores->model_count;
        }
        TRY(tell_winner(context, &field, &teller));
        arena_rewind(context->arena, mark);
    }
    if (teller.list == NULL && !report_in_section(report)) { /* another section may draw them */
        note_unused_resamples(context, intervals);
    }
    return ASSAY_OK;
}
