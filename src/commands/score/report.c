/* Scoring all that was read, and telling what lies behind the metrics. */
#include "commands/score/report.h"

#include "commands/score/compute.h"
#include "commands/score/figures.h"
#include "commands/score/report/best.h"
#include "commands/score/report/details.h"
#include "data/aggregate.h"
#include "metric/calibration.h"
#include "report/figure.h"

enum { MAX_DETAILED_MODELS = 3, MAX_DRAWN_MODELS = 12 };

static Status add_cards(Arena *arena, Scorecards *cards, size_t count, Scorecard **added) {
    RESERVE(arena, cards->items, cards->capacity, cards->count + count);
    *added = cards->items + cards->count;
    cards->count += count;
    return ASSAY_OK;
}

static Status add_means(Context *context, const Scores *scores, const ScoreOptions *options,
                        Scorecards *cards) {
    Scores means;
    Scorecard *added = NULL;
    TRY(scores_aggregate(context, scores, &means));
    TRY(add_cards(context->arena, cards, means.model_count, &added));
    for (size_t model = 0; model < means.model_count; model++) {
        if (means.model_resampling == NULL) {
            TRY(score_means(context, &means, model, &options->intervals, &added[model]));
        } else {
            Scores own;
            TRY(scores_of_model(context, &means, model, &own));
            TRY(score_means(context, &own, 0, &options->intervals, &added[model]));
        }
    }
    return ASSAY_OK;
}

/* Means over different mixes of tasks could not be set side by side. */
static Status add_overall(Context *context, const Scores *overall, const ScoreOptions *options,
                          Scorecards *cards) {
    Scores shared;
    TRY(scores_match_tasks(context, overall, &shared));
    if (shared.task_count < overall->task_count) {
        add_note(context, NOTE_UNMATCHED,
                 "An overall result takes only the items that every model has: %s of %s. Run all "
                 "models on all tasks, or score one model at a time.",
                 number_count(shared.task_count).text, number_count(overall->task_count).text);
    }
    const size_t first = cards->count;
    if (shared.task_count > 0) {
        TRY(add_means(context, &shared, options, cards));
    }
    for (size_t i = first; i < cards->count; i++) {
        cards->items[i].is_overall = true;
    }
    return ASSAY_OK;
}

/* Warns of means that are less alike, or less sure, than their table looks. */
static Status note_design(Context *context, const Scores *scores) {
    Scores shared;
    TRY(scores_match_tasks(context, scores, &shared));
    if (shared.task_count < scores->task_count && scores->model_resampling == NULL) {
        add_note(
            context, NOTE_UNMATCHED,
            "Only %s of the %s %ss have a score from every model. Each mean is over all that its "
            "model has, so their order can mislead: ⟦`assay compare`⟧ uses the shared ones.",
            number_count(shared.task_count).text, number_count(scores->task_count).text,
            scores_task_noun(scores));
    }
    return ASSAY_OK;
}

static Status fill_cards(Context *context, const Results *results, const ScoreOptions *options,
                         Scorecards *cards) {
    Scorecard *added = NULL;
    for (size_t i = 0; i < results->prediction_count; i++) {
        const Predictions *predictions = &results->predictions[i];
        TRY(add_cards(context->arena, cards, predictions->model_count, &added));
        TRY(score_predictions(context, predictions, options, added));
        if (predictions->subgroups != NULL) {
            cards->subgroup_column = predictions->subgroups->name;
        }
    }
    for (size_t i = 0; i < scores_benchmark_count(results->scores); i++) {
        TRY(add_means(context, scores_benchmark(results->scores, i), options, cards));
    }
    if (scores_benchmark_count(results->scores) == 1) {
        TRY(note_design(context, results->scores));
    }
    cards->are_tasks = scores_benchmark_count(results->scores) > 1;
    return !scores_are_pooled(results->scores)
               ? ASSAY_OK
               : add_overall(context, results->scores, options, cards);
}

static const char *title_ending(Arena *arena, const Scorecards *cards, const Scorecard *card) {
    if (cards->count == 1) {
        return "";
    }
    const bool shares_dataset = text_equal(cards->items[0].dataset, card->dataset) &&
                                text_equal(cards->items[cards->count - 1].dataset, card->dataset);
    return shares_dataset || text_equal(card->model, card->dataset)
               ? arena_format(arena, " for %s", card->model)
               : arena_format(arena, " for %s on %s", card->model, card->dataset);
}

/* `details` comes with the first model's card. */
static Status tell_details(Context *context, const Predictions *predictions,
                           const Scorecards *cards, Details details) {
    Predictions pooled;
    TRY(predictions_pool(context, predictions, &pooled));
    if (details.card->split_count > 0 && cards->count <= MAX_DETAILED_MODELS) {
        report_method(details.report,
                      "Tables of classes and calibration take all rows together, each item "
                      "counting once; their intervals leave out the luck of training.");
    }
    for (size_t model = 0; model < pooled.model_count; model++, details.card++) {
        const ArenaMark mark = arena_mark(context->arena);
        details.predictions = model_predictions(&pooled, model);
        if (cards->count <= MAX_DETAILED_MODELS) {
            TRY(allocated(details.whose = title_ending(context->arena, cards, details.card)));
        }
        if (predicts_classes(&details.predictions)) {
            TRY(tell_confusion(context, &details));
        }
        if (has_forecasts(&details.predictions)) {
            TRY(tell_calibration(context, &details));
        }
        arena_rewind(context->arena, mark);
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

static void tell_undrawn(const Results *results, const Scorecards *cards, Report *report) {
    bool has_classes = false;
    for (size_t i = 0; i < results->prediction_count; i++) {
        has_classes |= results->predictions[i].actual.problem == PROBLEM_CLASSIFICATION;
    }
    if (results->prediction_count > 0 && cards->count > MAX_DRAWN_MODELS) {
        report_paragraph(report,
                         "%s are drawn for up to %d results, and here are %s. To see them, score "
                         "fewer models or data sets at a time.",
                         has_classes ? "Confusion matrices and reliability diagrams"
                                     : "Predictions and residuals",
                         MAX_DRAWN_MODELS, number_count(cards->count).text);
    } else if (has_classes && cards->metrics_were_chosen) {
        report_paragraph(
            report, "Confusion matrices and reliability diagrams are drawn only without ⟦-m⟧.");
    }
}

Status score_results(Context *context, const Results *results, const ScoreOptions *options,
                     Report *report) {
    Scorecards cards = {.metrics_were_chosen = options->metrics.count > 0};
    TRY(fill_cards(context, results, options, &cards));
    const bool draws_each = report_wants_figures(report) && cards.count <= MAX_DRAWN_MODELS;
    const bool is_lone = cards.count == 1 && cards.subgroup_column == NULL;
    if (draws_each && is_lone) { /* they tell more than one interval, so they lead */
        TRY(draw_regressions(context, results->predictions, results->prediction_count, report));
    }
    TRY(report_scorecards(context, &cards, report));
    TRY(tell_winners(context, results, &cards, &options->intervals, report));
    Details details = {.card = cards.items, .intervals = &options->intervals, .report = report};
    for (size_t i = 0; i < results->prediction_count && !cards.metrics_were_chosen; i++) {
        const Predictions *predictions = &results->predictions[i];
        if (predictions->actual.problem == PROBLEM_CLASSIFICATION) {
            TRY(tell_details(context, predictions, &cards, details));
        }
        details.card += predictions->model_count;
    }
    if (!cards.metrics_were_chosen && results->prediction_count > 0 &&
        cards.count > MAX_DETAILED_MODELS) {
        report_paragraph(report, "Choose other metrics with ⟦-m⟧. ⟦--format json⟧ has them all, "
                                 "with any confusion matrices and calibration tables.");
    }
    if (report_wants_figures(report)) {
        tell_undrawn(results, &cards, report);
    }
    if (draws_each && !is_lone) {
        TRY(draw_regressions(context, results->predictions, results->prediction_count, report));
    }
    return draws_each ? draw_classifiers(context, &cards, report) : ASSAY_OK;
}
