/* The power curve. */
#include "commands/power/report.h"

#include "report/figure.h"
#include <math.h>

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

void draw_power(Arena *arena, const PowerAnalysis *analysis, const PowerCurve *curve,
                Report *report) {
    const bool has_pilot = analysis->scores != NULL;
    const NumberText difference = show(curve->difference, difference_style(analysis));
    const char *title = "Power of these folds";
    Axis across = {.label = "true difference", .style = difference_style(analysis)};
    if (!analysis->of_folds) {
        title = arena_format(arena, "Power to detect a difference of %s", difference.text);
        across = (Axis){
            .label = arena_format(arena, analysis->test.unpaired ? "%ss for each model" : "%ss",
                                  item_noun(analysis)),
            .is_whole = true};
    }
    Figure *figure = report_figure(
        report, "power", title,
        has_pilot
            ? "Power is the chance that the test finds a true difference. The band allows for the "
              "pilot having misjudged the spread."
            : "Power is the chance that the test finds a true difference.",
        across, (Axis){.label = "power", .style = STYLE_PERCENT, .maximum = 1});
    figure_add(figure, &(Series){.mark = MARK_HORIZONTAL,
                                 .emphasis = EMPHASIS_REFERENCE,
                                 .is_dashed = true,
                                 .count = 1,
                                 .y = &analysis->test.power});
    figure_add(figure, &(Series){.mark = MARK_LINE,
                                 .count = CURVE_POINTS,
                                 .x = curve->x,
                                 .y = curve->power,
                                 .low = has_pilot ? curve->low : NULL,
                                 .high = has_pilot ? curve->high : NULL});
    if (analysis->of_folds) {
        draw_point(figure, "detectable", 1, curve->difference, curve->power_there, difference);
        return;
    }
    draw_point(figure, "needed", 1, curve->items, curve->power_there,
               number_count((size_t)curve->items));
    if (!isnan(analysis->items) && analysis->items != curve->items) {
        draw_point(figure, "at hand", 2, analysis->items, analysis->achieved_power,
                   number_count((size_t)analysis->items));
    }
}
