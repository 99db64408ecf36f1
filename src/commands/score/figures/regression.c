/* Predicted against actual values, and residuals. */
#include "commands/score/figures.h"

#include <math.h>

#include "report/points.h"

enum { MAX_BINS = 20, ROWS_PER_BIN = 40, MIN_ROWS_IN_BIN = 10 };

typedef struct Span {
    double least;
    double most;
} Span;

static Span widen(Span span, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        span.least = values[i] < span.least ? values[i] : span.least;
        span.most = values[i] > span.most ? values[i] : span.most;
    }
    return span;
}

typedef struct Bin {
    size_t rows;
    double weight;
    double predicted; /* this and the rest are weighted sums */
    double residual;
    double squares;
} Bin;

/* The mean and spread of the residuals in bins of equal width, which a dense cloud hides. */
static void add_trend(const ModelPredictions *predictions, const double *residuals, Span span,
                      Points *points) {
    const double count = fmin(MAX_BINS, ceil((double)predictions->count / ROWS_PER_BIN));
    const double scale = count / (span.most - span.least);
    Bin bins[MAX_BINS] = {0};
    for (size_t row = 0; row < predictions->count; row++) {
        const double predicted = predictions->model.values[row];
        const double weight = predictions->weights == NULL ? 1 : predictions->weights[row];
        const double place = (predicted - span.least) * scale;
        Bin *bin = &bins[(size_t)(place < count ? place : count - 1)];
        bin->rows += weight > 0;
        bin->weight += weight;
        bin->predicted += weight * predicted;
        bin->residual += weight * residuals[row];
        bin->squares += weight * residuals[row] * residuals[row];
    }
    for (const Bin *bin = bins; bin < bins + MAX_BINS; bin++) {
        if (bin->rows >= MIN_ROWS_IN_BIN) {
            const double mean = bin->residual / bin->weight;
            const double spread = sqrt(fmax(0, bin->squares / bin->weight - mean * mean));
            points_add(points, bin->predicted / bin->weight,
                       (Estimate){.value = mean, .low = mean - spread, .high = mean + spread},
                       NULL);
        }
    }
}

static Status draw_residuals(Arena *arena, const ModelPredictions *predictions, Span predicted,
                             Owner owner, Report *report) {
    const char *name = name_for_owner(arena, "residuals", owner);
    const char *title = arena_format(arena, "Residuals of %s", owner.whose);
    double *residuals = NULL;
    Points trend;
    TRY(allocated(name));
    TRY(allocated(title));
    NEW_UNSET(arena, residuals, predictions->count);
    TRY(points_open(arena, MAX_BINS, &trend));
    for (size_t row = 0; row < predictions->count; row++) {
        residuals[row] = predictions->actual.values[row] - predictions->model.values[row];
    }
    Figure *figure = report_figure(
        report, name, title,
        "A mean that strays from zero shows a pattern that the model missed. A band that widens "
        "shows where its predictions are less sure.",
        (Axis){.label = "predicted"}, (Axis){.label = "actual \u2212 predicted"});
    figure_add(
        figure,
        &(Series){.count = predictions->count, .x = predictions->model.values, .y = residuals});
    figure_add(figure,
               &(Series){.mark = MARK_HORIZONTAL, .emphasis = EMPHASIS_REFERENCE, .count = 1});
    add_trend(predictions, residuals, predicted, &trend);
    if (trend.count > 1) {
        points_draw(
            &trend, figure,
            (Series){.name = "mean \u00B1 one standard deviation", .mark = MARK_LINE, .colour = 1});
    }
    return ASSAY_OK;
}

static Status draw_regression(Arena *arena, const ModelPredictions *predictions, Owner owner,
                              Report *report) {
    const char *name = name_for_owner(arena, "predicted", owner);
    const char *title = arena_format(arena, "Predictions of %s", owner.whose);
    TRY(allocated(name));
    TRY(allocated(title));
    const Span predicted =
        widen((Span){INFINITY, -INFINITY}, predictions->model.values, predictions->count);
    const Span both = widen(predicted, predictions->actual.values, predictions->count);
    const double ends[] = {both.least, both.most};
    Figure *figure = report_figure(
        report, name, title,
        "Each point is a row, or several that coincide. A perfect model's lie on the diagonal.",
        (Axis){.label = "predicted"}, (Axis){.label = "actual"});
    figure_add(figure, &(Series){.count = predictions->count,
                                 .x = predictions->model.values,
                                 .y = predictions->actual.values});
    figure_add(
        figure,
        &(Series){
            .mark = MARK_LINE, .emphasis = EMPHASIS_REFERENCE, .count = 2, .x = ends, .y = ends});
    return draw_residuals(arena, predictions, predicted, owner, report);
}

Status draw_regressions(Context *context, const Predictions *predictions, size_t count,
                        Report *report) {
    for (size_t i = 0; i < count; i++) {
        for (size_t model = 0; model < predictions[i].model_count; model++) {
            const ModelPredictions one_model = model_predictions(&predictions[i], model);
            if (one_model.actual.problem == PROBLEM_REGRESSION) {
                const ArenaMark mark = arena_mark(context->arena);
                const Owner owner = {
                    model_on_dataset(context->arena, one_model.model.name, predictions[i].name),
                    count == 1 && predictions->model_count == 1};
                TRY(allocated(owner.whose));
                TRY(draw_regression(context->arena, &one_model, owner, report));
                arena_rewind(context->arena, mark);
                TRY(progress_poll(context));
            }
        }
    }
    return ASSAY_OK;
}
