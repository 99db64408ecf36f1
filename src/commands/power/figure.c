/* The power curve. */
#include "commands/power/question.h"

#include "report/figure.h"
#include <math.h>

enum { CURVE_POINTS = 100 };

static const double REACH = 2.5; /* the curve runs to so many times what the power asks for */

/* A pilot's band is from the least and greatest spread that it allows. */
static void draw_curve(const Context *context, const Question *question, double difference,
                       double end, Figure *figure) {
    PlannedTest hopeful = question->test;
    PlannedTest wary = question->test;
    const bool has_pilot = question->scores != NULL;
    if (has_pilot) {
        pilot_error_range(&question->pilot, context->level, &hopeful.deviation, &wary.deviation);
        hopeful.deviation *= question->test.deviation;
        wary.deviation *= question->test.deviation;
    }
    const double start = question->of_folds ? 0 : 2 * question->test.cluster_size;
    double x[CURVE_POINTS];
    double power[CURVE_POINTS];
    double low[CURVE_POINTS];
    double high[CURVE_POINTS];
    for (size_t point = 0; point < CURVE_POINTS; point++) {
        const double place = start + (end - start) * (double)point / (CURVE_POINTS - 1);
        x[point] = question->of_folds ? place : ceil(place);
        const double shift = question->of_folds ? place : difference;
        const double items = question->of_folds ? question->items : x[point];
        power[point] = planned_power(&question->test, shift, items);
        low[point] = planned_power(&wary, shift, items);
        high[point] = planned_power(&hopeful, shift, items);
    }
    figure_add(figure, &(Series){.mark = MARK_LINE,
                                 .count = CURVE_POINTS,
                                 .x = x,
                                 .y = power,
                                 .low = has_pilot ? low : NULL,
                                 .high = has_pilot ? high : NULL});
}

static void draw_point(Figure *figure, const char *name, size_t colour, double x, double power,
                       NumberText label) {
    figure_add(figure, &(Series){.name = name,
                                 .colour = colour,
                                 .count = 1,
                                 .x = &x,
                                 .y = &power,
                                 .labels = &(const char *){label.text},
                                 .prints_labels = true});
}

Status power_figure(Context *context, const Question *question, Report *report) {
    if (!report_wants_figures(report)) {
        return ASSAY_OK;
    }
    const PlannedTest *test = &question->test;
    const bool of_folds = question->of_folds;
    const bool has_difference = !isnan(question->difference) && !of_folds;
    const double difference =
        has_difference ? question->difference : planned_difference(test, question->items);
    const double items = has_difference ? planned_items(test, difference) : question->items;
    if (!isfinite(items) || !isfinite(difference)) {
        return ASSAY_OK;
    }
    const NumberText shown = show(difference, question->style);
    const char *title =
        of_folds ? "Power of these folds"
                 : arena_format(context->arena, "Power to detect a difference of %s", shown.text);
    const char *label = of_folds ? "true difference"
                                 : arena_format(context->arena, "%ss%s", question->noun,
                                                test->unpaired ? " for each model" : "");
    TRY(allocated(title));
    TRY(allocated(label));
    Figure *figure = report_figure(
        report, "power", title,
        question->scores != NULL
            ? "Power is the chance that the test finds a true difference. The band allows for the "
              "pilot having misjudged the spread."
            : "Power is the chance that the test finds a true difference.",
        (Axis){.label = label,
               .style = of_folds ? question->style : STYLE_PLAIN,
               .is_whole = !of_folds},
        (Axis){.label = "power", .style = STYLE_PERCENT, .maximum = 1});
    figure_add(figure, &(Series){.mark = MARK_HORIZONTAL,
                                 .emphasis = EMPHASIS_REFERENCE,
                                 .is_dashed = true,
                                 .count = 1,
                                 .y = &test->power});
    draw_curve(context, question, difference,
               of_folds ? REACH * difference : fmax(REACH * items, question->items), figure);
    draw_point(figure, of_folds ? "detectable" : "needed", 1, of_folds ? difference : items,
               planned_power(test, difference, items),
               of_folds ? shown : number_count((size_t)items));
    if (has_difference && !isnan(question->items) && question->items != items) {
        draw_point(figure, "at hand", 2, question->items,
                   planned_power(test, difference, question->items),
                   number_count((size_t)question->items));
    }
    return ASSAY_OK;
}
