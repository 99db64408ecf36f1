/* Predicted against actual values, and residuals. */
#include "commands/score/report/parts.h"

#include "report/points.h"

static const char *caption(Arena *arena, const CardDetails *details, const char *text) {
    if (details->worst_count > 0) {
        return phrase(arena,
                      "%s Drawn from a random %s of the %s rows, and the %zu with the largest "
                      "errors; all are drawn when no metric is named.",
                      text, number_count(details->predictions.count - details->worst_count).text,
                      number_count(details->sampled_from).text, details->worst_count);
    }
    return details->sampled_from == 0
               ? text
               : phrase(arena,
                        "%s Drawn from a random %s of the %s rows, so rare outliers may be "
                        "missing; all are drawn when no metric is named.",
                        text, number_count(details->predictions.count).text,
                        number_count(details->sampled_from).text);
}

static Status draw_residuals(Arena *arena, const CardDetails *details, const char *name,
                             const char *whose, Report *report) {
    const ModelPredictions *predictions = &details->predictions;
    double *residuals = NULL;
    NEW_UNSET(arena, residuals, predictions->count);
    for (size_t row = 0; row < predictions->count; row++) {
        residuals[row] = predictions->actual.values[row] - predictions->model.values[row];
    }
    Figure *figure = report_figure(
        report, name, phrase(arena, "Residuals of %s", whose),
        caption(arena, details,
                "A mean that strays from zero shows a pattern that the model missed. "
                "A band that widens "
                "shows where its predictions are less sure."),
        (Axis){.label = "predicted value"}, (Axis){.label = "residual (actual \u2212 predicted)"});
    figure_add(
        figure,
        &(Series){.count = predictions->count, .x = predictions->model.values, .y = residuals});
    figure_add(figure,
               &(Series){.mark = MARK_HORIZONTAL, .emphasis = EMPHASIS_REFERENCE, .count = 1});
    Points trend; /* which a dense cloud hides */
    TRY(points_open(arena, MAX_RESIDUAL_BINS, &trend));
    for (size_t i = 0; i < details->residuals->count; i++) {
        const ResidualBin bin = details->residuals->bins[i];
        const Estimate band = {
            .value = bin.mean, .low = bin.mean - bin.deviation, .high = bin.mean + bin.deviation};
        points_add(&trend, bin.predicted, band, NULL);
    }
    if (trend.count > 1) {
        points_draw(&trend, figure,
                    (Series){.name = "mean \u00B1 one standard deviation",
                             .mark = MARK_LINE,
                             .emphasis = EMPHASIS_STRONG});
    }
    return ASSAY_OK;
}

static void draw_predictions(Arena *arena, const CardDetails *details, const char *name,
                             const char *whose, bool is_featured, Report *report) {
    const ModelPredictions *predictions = &details->predictions;
    const double *predicted = predictions->model.values;
    const double *actual = predictions->actual.values;
    const ValueRange range = range_widen(range_widen(EMPTY_RANGE, predicted, predictions->count),
                                         actual, predictions->count);
    const double ends[] = {range.least, range.greatest};
    Figure *figure =
        report_figure(report, name, phrase(arena, "Predictions of %s", whose),
                      caption(arena, details,
                              "Each point is a row, or several that coincide. A "
                              "perfect model's lie on the diagonal."),
                      (Axis){.label = "predicted value"}, (Axis){.label = "actual value"});
    figure_feature(is_featured ? figure : NULL);
    figure_add(figure, &(Series){.count = predictions->count, .x = predicted, .y = actual});
    figure_add(
        figure,
        &(Series){
            .mark = MARK_LINE, .emphasis = EMPHASIS_REFERENCE, .count = 2, .x = ends, .y = ends});
}

Status draw_regressions(Context *context, const ScoreFindings *findings, Report *report) {
    Arena *arena = context->arena;
    const size_t count = findings->prediction_card_count;
    for (size_t i = 0; i < count; i++) {
        const Scorecard *card = &findings->cards.items[i];
        const CardDetails *details = &findings->details[i];
        if (details->residuals != NULL) {
            const ArenaMark mark = arena_mark(arena);
            const char *whose = model_on_dataset(arena, card->model, card->dataset);
            TRY(allocated(whose));
            draw_predictions(arena, details, figure_file_name(arena, "predicted", whose, count),
                             whose, count <= MAX_SIDE_BY_SIDE, report);
            TRY(draw_residuals(arena, details, figure_file_name(arena, "residuals", whose, count),
                               whose, report));
            arena_rewind(arena, mark);
            TRY(progress_poll(context));
        }
    }
    return ASSAY_OK;
}
