/* The figures of an ROC analysis: ROC, precision-recall and cost curves. */
#include "commands/roc/report/parts.h"
#include "report/points.h"
#include "report/sliders.h"
#include <math.h>

/* Past these, the dearest models are grey, and then left out. */
enum { MAX_COLOURED = 6, MAX_DRAWN = 40 };

enum { HOVER_POINTS = 40 };

static const char line_name[] = "line of equal cost";
static const char point_name[] = "chosen point";
static const double unit_ends[] = {0, 1};

typedef struct Drawing {
    Arena *arena;
    const RocFindings *findings;
    size_t count; /* of the models that are drawn */
    Report *report;
} Drawing;

typedef enum Plane { PLANE_ROC, PLANE_PRECISION } Plane;

static Axis share_axis(const char *label) {
    return (Axis){.label = label, .style = STYLE_PERCENT, .maximum = 1};
}

static const RocCurve *curve_at(const Drawing *drawing, size_t rank) {
    return &drawing->findings->choice.curves[drawing->findings->order[rank]];
}

/* A dashed line through the points, or a rule at the one value. */
static void add_guide(Figure *figure, const char *name, Emphasis emphasis, size_t count,
                      const double *x, const double *y) {
    const Mark rule = x == NULL ? MARK_HORIZONTAL : MARK_VERTICAL;
    figure_add(figure, &(Series){.name = name,
                                 .mark = count > 1 ? MARK_LINE : rule,
                                 .emphasis = emphasis,
                                 .is_dashed = true,
                                 .count = count,
                                 .x = x,
                                 .y = y});
}

/* Fills in the series' values; marks that can be pointed at get their names too. */
static Status place(const Drawing *drawing, const PointList *points, Plane plane, Series *series) {
    const bool is_named_by_series =
        series->emphasis == EMPHASIS_USUAL && points->count == 1 && isnan(points->items->threshold);
    const bool has_names = series->mark != MARK_LINE && !is_named_by_series;
    Points placed;
    TRY(points_open(drawing->arena, points->count, &placed));
    for (size_t i = 0; i < points->count; i++) {
        const RocPoint *point = &points->items[i];
        points_add_value(
            &placed, plane == PLANE_ROC ? point->rates.fpr : point->rates.tpr,
            plane == PLANE_ROC ? point->rates.tpr : roc_precision(drawing->findings, point),
            has_names ? roc_point_name(drawing->arena, drawing->findings, point) : NULL);
    }
    series->count = placed.count;
    series->x = placed.places;
    series->y = placed.values;
    series->labels = has_names ? placed.labels : NULL;
    return ASSAY_OK;
}

static Series series_of_model(const Drawing *drawing, size_t rank, Mark mark) {
    const RocCurve *curve = curve_at(drawing, rank);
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
static Status add_hover_points(const Drawing *drawing, const PointList *curve, Plane plane,
                               size_t colour, Figure *figure) {
    RocPoint points[HOVER_POINTS];
    PointList chosen = {.items = points};
    double previous = -INFINITY;
    for (size_t i = 0; i < curve->count && chosen.count < HOVER_POINTS; i++) {
        const double progress = curve->items[i].rates.fpr + curve->items[i].rates.tpr;
        if (progress > 0 && progress - previous >= 2.0 / HOVER_POINTS) {
            points[chosen.count++] = curve->items[i];
            previous = progress;
        }
    }
    Series series = {.mark = MARK_POINTS, .colour = colour, .is_unseen = true};
    TRY(place(drawing, &chosen, plane, &series));
    figure_add(figure, &series);
    return ASSAY_OK;
}

static Status add_models(const Drawing *drawing, Plane plane, Figure *figure) {
    for (size_t rank = 0; rank < drawing->count; rank++) {
        const RocCurve *curve = curve_at(drawing, rank);
        const bool is_curve = curve->kind == CURVE_OF_SCORES;
        Series series = series_of_model(drawing, rank, is_curve ? MARK_LINE : MARK_POINTS);
        const ArenaMark mark = arena_mark(drawing->arena);
        TRY(place(drawing, &curve->points, plane, &series));
        if (is_curve && plane == PLANE_PRECISION) {
            TRY(make_steps(drawing->arena, &series));
        }
        figure_add(figure, &series);
        if (is_curve && rank < MAX_COLOURED) {
            TRY(add_hover_points(drawing, &curve->points, plane, rank, figure));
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
    add_guide(figure, line_name, EMPHASIS_STRONG, 2, x, y);
}

static Figure *open_figure(const Drawing *drawing, const char *name, const char *title,
                           const char *caption, Axis x, Axis y) {
    const size_t count = drawing->findings->choice.curve_count;
    if (drawing->count < count) {
        caption = phrase(drawing->arena, "%s Only the best %zu of the %s models are drawn.",
                         caption, drawing->count, number_count(count).text);
    }
    return report_figure(drawing->report, name, title, caption, x, y);
}

static Status draw_roc(const Drawing *drawing) {
    const Choice *choice = &drawing->findings->choice;
    const Conditions *conditions = &choice->conditions;
    Figure *figure = open_figure(
        drawing, "roc", "ROC curves and their convex hull",
        has_limit(conditions)
            ? "Up and to the left is better. The chosen point is the best that keeps to "
              "the limit; the diagonal is guessing."
        : drawing->findings->advice == ADVICE_STATE_COSTS
            ? "Up and to the left is better; the diagonal is guessing. No costs were given, so "
              "the line of equal cost and its point are only an example, for equal costs."
            : "Up and to the left is better; the diagonal is guessing. The cheapest "
              "classifier is where the line of equal cost (the iso-performance line) "
              "touches the convex hull.",
        share_axis("false positive rate"), share_axis("true positive rate (recall)"));
    add_guide(figure, NULL, EMPHASIS_REFERENCE, 2, unit_ends, unit_ends);
    Series hull = {.name = "convex hull", .mark = MARK_TRACE, .emphasis = EMPHASIS_REFERENCE};
    TRY(place(drawing, &choice->hull, PLANE_ROC, &hull));
    figure_add(figure, &hull);
    TRY(add_models(drawing, PLANE_ROC, figure));
    if (!isnan(conditions->max_fpr)) {
        add_guide(figure, "your limit", EMPHASIS_STRONG, 1, &conditions->max_fpr, NULL);
    } else if (!isnan(conditions->min_recall)) {
        add_guide(figure, "your limit", EMPHASIS_STRONG, 1, NULL, &conditions->min_recall);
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
    const char *text = phrase(
        drawing->arena,
        "Up and to the right is better. Precision depends on the share of positives, here %s%s.",
        show(chance, STYLE_PERCENT).text,
        choice->rows.predictions != NULL ? ", that of the test rows" : "");
    Figure *figure = open_figure(drawing, "precision-recall", "Precision against recall", text,
                                 share_axis("recall"), share_axis("precision"));
    /* They lie under the curves, and tell their thresholds on hover. */
    Series corners = {.mark = MARK_POINTS, .emphasis = EMPHASIS_REFERENCE};
    TRY(place(drawing, &choice->hull, PLANE_PRECISION, &corners));
    TRY(add_models(drawing, PLANE_PRECISION, figure));
    figure_add(figure, &corners);
    add_guide(figure, "guessing", EMPHASIS_REFERENCE, 1, NULL, &chance);
    return drawing->findings->advice == ADVICE_STATE_COSTS
               ? ASSAY_OK
               : add_chosen_point(drawing, PLANE_PRECISION, figure);
}

/* A corner is named after the classifier that is best from there on. */
static Status add_cost_curve(const Drawing *drawing, size_t rank, Figure *figure) {
    const PointList *hull = &curve_at(drawing, rank)->hull;
    Points points;
    TRY(points_open(drawing->arena, hull->count + 1, &points));
    for (size_t corner = 0; corner <= hull->count; corner++) {
        const CostPoint point = hull_cost_point(hull, corner);
        const char *name = rank < MAX_COLOURED ? "" : NULL;
        if (name != NULL && corner < hull->count) {
            name = roc_point_name(drawing->arena, drawing->findings, &hull->items[corner]);
        }
        points_add_value(&points, point.probability_cost, point.normalized_cost, name);
    }
    points_draw(&points, figure, series_of_model(drawing, rank, MARK_LINE));
    return ASSAY_OK;
}

static Status draw_costs(const Drawing *drawing) {
    Figure *figure =
        open_figure(drawing, "cost", "Cost curves",
                    "Lower is better: each model at its best threshold, for every mix of classes "
                    "and costs. To the right, positives are commoner or dearer to miss. The peak "
                    "is the better of always negative and always positive.",
                    (Axis){.label = "probability cost", .maximum = 1},
                    (Axis){.label = "normalized expected cost", .maximum = 0.5});
    for (size_t rank = 0; rank < drawing->count; rank++) {
        TRY(add_cost_curve(drawing, rank, figure));
    }
    add_guide(figure, "no model", EMPHASIS_REFERENCE, 3, (const double[]){0, 0.5, 1},
              (const double[]){0, 0.5, 0});
    const double own =
        probability_cost(iso_performance_slope(&drawing->findings->choice.conditions));
    if (drawing->findings->advice != ADVICE_STATE_COSTS) {
        add_guide(figure, "your conditions", EMPHASIS_STRONG, 1, &own, NULL);
    }
    return ASSAY_OK;
}

Status roc_figures(Context *context, const RocFindings *findings, Report *report) {
    if (!report_wants_figures(report)) {
        return ASSAY_OK;
    }
    const size_t count = findings->choice.curve_count;
    const Drawing drawing = {context->arena, findings, count < MAX_DRAWN ? count : MAX_DRAWN,
                             report};
    TRY(draw_roc(&drawing));
    TRY(draw_precision(&drawing));
    return draw_costs(&drawing);
}
