/* The figures of an ROC analysis: ROC, precision-recall and cost curves. */
#include "commands/roc/compute.h"
#include "report/sliders.h"
#include <math.h>

/* Past these, the dearest models are grey, and then left out. */
enum { MAX_COLOURED = 6, MAX_DRAWN = 40 };

enum { READINGS_PER_CURVE = 40 };

static const char line_name[] = "line of equal cost";
static const char point_name[] = "chosen point";
static const double unit_ends[] = {0, 1};

typedef struct Drawing {
    Arena *arena;
    const RocFindings *findings;
    const int32_t *order; /* of the models, best first */
    size_t count;         /* of those drawn */
    Report *report;
} Drawing;

typedef enum Plane { PLANE_ROC, PLANE_PRECISION } Plane;

static Axis share_axis(const char *label) {
    return (Axis){.label = label, .style = STYLE_PERCENT, .maximum = 1};
}

/* There is one more name than points, and it is empty. */
static Status name_points(const Drawing *drawing, const PointList *points, const char ***names) {
    NEW(drawing->arena, *names, points->count + 1);
    (*names)[points->count] = "";
    for (size_t i = 0; i < points->count; i++) {
        Buffer name = {.arena = drawing->arena};
        roc_name_point(drawing->findings, &points->items[i], &name);
        TRY(buffer_finish(&name, &(*names)[i]));
    }
    return ASSAY_OK;
}

/* Fills in the series' values; marks that can be pointed at get their names too. */
static Status place(const Drawing *drawing, const PointList *points, Plane plane, Series *series) {
    double *x;
    double *y;
    NEW(drawing->arena, x, points->count);
    NEW(drawing->arena, y, points->count);
    for (size_t i = 0; i < points->count; i++) {
        const RocPoint *point = &points->items[i];
        x[i] = plane == PLANE_ROC ? point->rates.fpr : point->rates.tpr;
        y[i] = plane == PLANE_ROC ? point->rates.tpr : roc_precision(drawing->findings, point);
    }
    const char **names = NULL;
    const bool is_named_by_series =
        series->emphasis == EMPHASIS_USUAL && points->count == 1 && isnan(points->items->threshold);
    if (series->mark != MARK_LINE && !is_named_by_series) {
        TRY(name_points(drawing, points, &names));
    }
    series->count = points->count;
    series->x = x;
    series->y = y;
    series->labels = names;
    return ASSAY_OK;
}

static Series series_of_model(const Drawing *drawing, size_t rank, Mark mark) {
    const RocCurve *curve = &drawing->findings->choice.curves[drawing->order[rank]];
    if (rank < MAX_COLOURED) {
        return (Series){.name = curve->name, .mark = mark, .colour = rank};
    }
    return (Series){.name = rank == MAX_COLOURED ? "other models" : NULL,
                    .mark = mark,
                    .emphasis = EMPHASIS_REFERENCE};
}

/* Between two thresholds, precision does not follow a straight line (Davis and Goadrich 2006). Each
 * is held back to the recall before it, in the steps whose area is the average precision. */
static Status make_steps(Arena *arena, Series *series) {
    double *x;
    double *y;
    NEW(arena, x, 2 * series->count);
    NEW(arena, y, 2 * series->count);
    for (size_t i = 0; i < series->count; i++) {
        x[2 * i] = i == 0 ? 0 : series->x[i - 1];
        x[2 * i + 1] = series->x[i];
        y[2 * i] = y[2 * i + 1] = series->y[i];
    }
    series->count *= 2;
    series->x = x;
    series->y = y;
    return ASSAY_OK;
}

/* Thresholds to point at. The sum of the two rates grows from 0 to 2 along a curve, so equal steps
 * in it spread them evenly. */
static Status add_readings(const Drawing *drawing, const PointList *curve, Plane plane,
                           size_t colour, Figure *figure) {
    RocPoint points[READINGS_PER_CURVE];
    PointList readings = {.items = points};
    double previous = -INFINITY;
    for (size_t i = 0; i < curve->count && readings.count < READINGS_PER_CURVE; i++) {
        const double progress = curve->items[i].rates.fpr + curve->items[i].rates.tpr;
        if (progress > 0 && progress - previous >= 2.0 / READINGS_PER_CURVE) {
            points[readings.count++] = curve->items[i];
            previous = progress;
        }
    }
    Series series = {.mark = MARK_POINTS, .colour = colour, .is_unseen = true};
    TRY(place(drawing, &readings, plane, &series));
    figure_add(figure, &series);
    return ASSAY_OK;
}

static Status add_models(const Drawing *drawing, Plane plane, Figure *figure) {
    for (size_t rank = 0; rank < drawing->count; rank++) {
        const RocCurve *curve = &drawing->findings->choice.curves[drawing->order[rank]];
        const bool is_curve = curve->kind == CURVE_OF_SCORES;
        Series series = series_of_model(drawing, rank, is_curve ? MARK_LINE : MARK_POINTS);
        const ArenaMark mark = arena_mark(drawing->arena);
        TRY(place(drawing, &curve->points, plane, &series));
        if (is_curve && plane == PLANE_PRECISION) {
            TRY(make_steps(drawing->arena, &series));
        }
        figure_add(figure, &series);
        if (is_curve && rank < MAX_COLOURED) {
            TRY(add_readings(drawing, &curve->points, plane, rank, figure));
        }
        arena_rewind(drawing->arena, mark);
    }
    return ASSAY_OK;
}

static Status add_chosen_point(const Drawing *drawing, Plane plane, Figure *figure) {
    RocPoint best = drawing->findings->choice.best;
    Series series = {.name = point_name, .mark = MARK_POINTS, .emphasis = EMPHASIS_STRONG};
    TRY(place(drawing, &(PointList){.items = &best, .count = 1}, plane, &series));
    if (!isnan(series.y[0])) {
        figure_add(figure, &series);
    }
    return ASSAY_OK;
}

static void add_iso_performance_line(const Choice *choice, Figure *figure) {
    const double slope = iso_performance_slope(&choice->conditions);
    const Rates at = choice->best.rates;
    double x[] = {fmax(0, at.fpr - at.tpr / slope), fmin(1, at.fpr + (1 - at.tpr) / slope)};
    double y[] = {fmax(0, at.tpr - at.fpr * slope), fmin(1, at.tpr + (1 - at.fpr) * slope)};
    /* At a slope of 0 or infinity an end may be NaN, for which fmax and fmin give the edge. */
    figure_add(figure, &(Series){.name = line_name,
                                 .mark = MARK_LINE,
                                 .emphasis = EMPHASIS_STRONG,
                                 .is_dashed = true,
                                 .count = 2,
                                 .x = x,
                                 .y = y});
}

static void add_limit(const Conditions *conditions, Figure *figure) {
    const bool limits_fpr = !isnan(conditions->max_fpr);
    figure_add(figure, &(Series){.name = "your limit",
                                 .mark = limits_fpr ? MARK_VERTICAL : MARK_HORIZONTAL,
                                 .emphasis = EMPHASIS_STRONG,
                                 .is_dashed = true,
                                 .count = 1,
                                 .x = limits_fpr ? &conditions->max_fpr : NULL,
                                 .y = limits_fpr ? NULL : &conditions->min_recall});
}

static const char *caption(const Drawing *drawing, const char *text) {
    const size_t count = drawing->findings->choice.curve_count;
    return drawing->count == count
               ? text
               : arena_format(drawing->arena, "%s Only the best %zu of the %s models are drawn.",
                              text, drawing->count, number_count(count).text);
}

static Status draw_roc(const Drawing *drawing) {
    const Choice *choice = &drawing->findings->choice;
    const Conditions *conditions = &choice->conditions;
    const char *text = caption(
        drawing, has_limit(conditions)
                     ? "Up and to the left is better. The chosen point is the best that keeps to "
                       "the limit; the diagonal is guessing."
                     : "Up and to the left is better; the diagonal is guessing. The cheapest "
                       "classifier is where the line of equal cost (the iso-performance line) "
                       "touches the convex hull.");
    TRY(allocated(text));
    Figure *figure =
        report_figure(drawing->report, "roc", "ROC curves and their convex hull", text,
                      share_axis("false positive rate"), share_axis("true positive rate (recall)"));
    figure_add(figure, &(Series){.mark = MARK_LINE,
                                 .emphasis = EMPHASIS_REFERENCE,
                                 .is_dashed = true,
                                 .count = 2,
                                 .x = unit_ends,
                                 .y = unit_ends});
    Series hull = {.name = "convex hull", .mark = MARK_TRACE, .emphasis = EMPHASIS_REFERENCE};
    TRY(place(drawing, &choice->hull, PLANE_ROC, &hull));
    figure_add(figure, &hull);
    TRY(add_models(drawing, PLANE_ROC, figure));
    if (has_limit(conditions)) {
        add_limit(conditions, figure);
    } else {
        add_iso_performance_line(choice, figure);
        report_sliders(drawing->report, (Sliders){.figure = figure,
                                                  .line_name = line_name,
                                                  .point_name = point_name,
                                                  .count = hull.count,
                                                  .names = hull.labels,
                                                  .x = hull.x,
                                                  .y = hull.y,
                                                  .share = conditions->prevalence,
                                                  .cost_fp = conditions->cost_fp,
                                                  .cost_fn = conditions->cost_fn,
                                                  .cost_tn = conditions->cost_tn,
                                                  .cost_tp = conditions->cost_tp});
    }
    return add_chosen_point(drawing, PLANE_ROC, figure);
}

static Status draw_precision(const Drawing *drawing) {
    const Choice *choice = &drawing->findings->choice;
    const RocPoint all = trivial_point(ALWAYS_POSITIVE, choice->rows.totals);
    const double chance = roc_precision(drawing->findings, &all);
    const char *text = arena_format(
        drawing->arena,
        "Up and to the right is better. Precision depends on the share of positives, here %s%s.",
        show(chance, STYLE_PERCENT).text,
        choice->rows.predictions != NULL ? ", that of the test rows" : "");
    TRY(allocated(text));
    TRY(allocated(text = caption(drawing, text)));
    Figure *figure = report_figure(drawing->report, "precision-recall", "Precision against recall",
                                   text, share_axis("recall"), share_axis("precision"));
    /* They lie under the curves, and tell their thresholds on hover. */
    Series corners = {.mark = MARK_POINTS, .emphasis = EMPHASIS_REFERENCE};
    TRY(place(drawing, &choice->hull, PLANE_PRECISION, &corners));
    TRY(add_models(drawing, PLANE_PRECISION, figure));
    figure_add(figure, &corners);
    figure_add(figure, &(Series){.name = "guessing",
                                 .mark = MARK_HORIZONTAL,
                                 .emphasis = EMPHASIS_REFERENCE,
                                 .is_dashed = true,
                                 .count = 1,
                                 .y = &chance});
    return add_chosen_point(drawing, PLANE_PRECISION, figure);
}

static Status add_cost_curve(const Drawing *drawing, size_t rank, Figure *figure) {
    Arena *arena = drawing->arena;
    const PointList *hull = &drawing->findings->choice.curves[drawing->order[rank]].hull;
    Series series = series_of_model(drawing, rank, MARK_LINE);
    const char **names = NULL; /* of the classifier that is best from each corner on */
    if (rank < MAX_COLOURED) {
        TRY(name_points(drawing, hull, &names));
    }
    double *x;
    double *y;
    NEW(arena, x, hull->count + 1);
    NEW(arena, y, hull->count + 1);
    for (size_t corner = 0; corner <= hull->count; corner++) {
        const CostPoint point = roc_cost_point(hull, corner);
        x[corner] = point.probability_cost;
        y[corner] = point.normalized_cost;
    }
    series.count = hull->count + 1;
    series.x = x;
    series.y = y;
    series.labels = names;
    figure_add(figure, &series);
    return ASSAY_OK;
}

static Status draw_costs(const Drawing *drawing) {
    const Choice *choice = &drawing->findings->choice;
    const char *text =
        caption(drawing, "Lower is better: each model at its best threshold, for every mix of "
                         "classes and costs. To the right, positives are commoner or dearer to "
                         "miss. The peak is the better of always negative and always positive.");
    TRY(allocated(text));
    Figure *figure = report_figure(drawing->report, "cost", "Cost curves", text,
                                   (Axis){.label = "probability cost", .maximum = 1},
                                   (Axis){.label = "normalized expected cost", .maximum = 0.5});
    for (size_t rank = 0; rank < drawing->count; rank++) {
        TRY(add_cost_curve(drawing, rank, figure));
    }
    figure_add(figure, &(Series){.name = "no model",
                                 .mark = MARK_LINE,
                                 .emphasis = EMPHASIS_REFERENCE,
                                 .is_dashed = true,
                                 .count = 3,
                                 .x = (const double[]){0, 0.5, 1},
                                 .y = (const double[]){0, 0.5, 0}});
    const double share = 1 / (1 + iso_performance_slope(&choice->conditions));
    figure_add(figure, &(Series){.name = "your conditions",
                                 .mark = MARK_VERTICAL,
                                 .emphasis = EMPHASIS_STRONG,
                                 .is_dashed = true,
                                 .count = 1,
                                 .x = &share});
    return ASSAY_OK;
}

Status roc_figures(Context *context, const RocFindings *findings, Report *report) {
    if (!report_wants_figures(report)) {
        return ASSAY_OK;
    }
    const size_t count = findings->choice.curve_count;
    int32_t *order;
    TRY(roc_rank_models(context->arena, &findings->choice, &order));
    const Drawing drawing = {context->arena, findings, order, count < MAX_DRAWN ? count : MAX_DRAWN,
                             report};
    TRY(draw_roc(&drawing));
    TRY(draw_precision(&drawing));
    return draw_costs(&drawing);
}
