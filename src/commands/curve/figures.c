/* The figure of a curve. */
#include "commands/curve/report.h"
#include "commands/score/report.h"
#include "metric/title.h"
#include "report/points.h"

static Status place_points(Arena *arena, const Curve *curve, double *places, Axis *axis) {
    TextList names = {0};
    for (size_t i = 0; i < curve->count; i++) {
        places[i] = curve->points[i].value;
        TRY(text_list_add(arena, &names,
                          curve->points[i].label == NULL ? "" : curve->points[i].label));
    }
    const Parameter *parameter = curve->sweep.parameter;
    *axis = axis_for_settings(parameter == NULL ? "training rows" : parameter->name, names.items,
                              places, curve->count);
    return ASSAY_OK;
}

static void mark_setting(Arena *arena, const Curve *curve, size_t index, const double *places,
                         Series look, Figure *figure) {
    look.name = phrase(arena, "%s: %s=%s", look.name, curve->sweep.parameter->name,
                       curve->points[index].label);
    look.count = 1;
    look.x = &places[index];
    look.y = &curve->points[index].test->estimate.value;
    figure_add(figure, &look);
}

static void mark_choices(Arena *arena, const Curve *curve, const double *places, Figure *figure) {
    if (curve->best != SIZE_MAX) {
        const Series best = {.name = "best", .emphasis = EMPHASIS_STRONG};
        mark_setting(arena, curve, curve->best, places, best, figure);
    }
    if (curve->simplest != curve->best) {
        const Series simplest = {.name = "simplest within one standard error",
                                 .mark = MARK_VERTICAL,
                                 .emphasis = EMPHASIS_REFERENCE,
                                 .is_dashed = true};
        mark_setting(arena, curve, curve->simplest, places, simplest, figure);
    }
}

Status draw_curve(Context *context, const char *dataset, const Curve *curve, size_t metric,
                  Report *report) {
    Arena *arena = context->arena;
    const CardEntry *entry = &curve->points->test[metric];
    const char *measure = metric_title(arena, card_entry_name(entry));
    const char *title =
        phrase(arena, "Training and test %s of %s on %s", measure, curve->learner->text, dataset);
    const char *caption = phrase(
        arena, "Bands are %s%% confidence intervals. A wide gap between the curves is overfitting.",
        number_rounded(100 * context->level, 6).text);
    double *places = NULL;
    Axis across;
    Points points;
    NEW(arena, places, curve->count);
    TRY(place_points(arena, curve, places, &across));
    TRY(points_open(arena, curve->count, &points));
    Figure *figure = report_figure(report, "curve", title, caption, across,
                                   (Axis){.label = measure, .style = card_entry_style(entry)});
    for (size_t i = 0; i < curve->count; i++) {
        points_add(&points, places[i], curve->points[i].test[metric].estimate, NULL);
    }
    points_draw(&points, figure, (Series){.name = "test", .mark = MARK_TRACE});
    for (size_t i = 0; i < curve->count; i++) {
        points_add(&points, places[i], curve->points[i].training[metric], NULL);
    }
    points_draw(&points, figure,
                (Series){.name = "training", .mark = MARK_TRACE, .colour = 1, .is_dashed = true});
    if (metric == 0) {
        mark_choices(arena, curve, places, figure);
    }
    return ASSAY_OK;
}
