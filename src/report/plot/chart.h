/* A figure with two axes, laid out in pixels, and the steps that draw it. */
#ifndef ASSAY_REPORT_PLOT_CHART_H
#define ASSAY_REPORT_PLOT_CHART_H

#include "report/plot/canvas.h"
#include "report/plot/scale.h"
#include "report/tree.h"
#include <math.h>

enum { TICK_LENGTH = 4, TICK_LABEL_GAP = 7, AXIS_LABEL_GAP = 8 };

/* A taller frame has its tick labels above it as well. */
enum { TALL_FRAME = 560 };

/* Series that would cover each other in a category stand side by side, each in a lane. */
typedef struct Lane {
    size_t index;
    size_t count;
    double spacing; /* of bars, in the data's units */
} Lane;

typedef struct Legend {
    const Series **series;
    const char **names;
    size_t count; /* the last has no series if it only says how many are left out */
    double key_width;
    size_t columns;
    double *starts; /* of each column */
    double top;
} Legend;

/* The text along one axis. */
typedef struct Margin {
    const char **names; /* shortened; NULL without categories */
    bool is_slanted;
    double depth; /* of the names or tick labels, from the frame */
    TextList label;
} Margin;

typedef struct Chart {
    Sheet sheet;
    const Figure *figure;
    double height;
    Box frame;
    Scale x;
    Scale y;
    Margin below;
    Margin beside;
    Legend legend;
    Lane *lanes; /* by series */
    bool varies_dashes;
} Chart;

/* layout.c: `chart` has its sheet and figure. */
MUST_USE Status chart_lay_out(Chart *chart);

/* legend.c: the first sets `height`. */
MUST_USE Status legend_lay_out(Chart *chart, double *height);
void legend_draw(const Chart *chart);

/* axes.c */
void grid_draw(const Chart *chart);
void axes_draw(const Chart *chart);

/* marks.c. A place has NaN in it if the value cannot be shown; that of a rule is one of its ends.
 */
Point mark_place(const Chart *chart, const Series *series, size_t i);
bool mark_interval(const Chart *chart, const Series *series, size_t i, Point ends[2]); /* if any */
Box mark_box(const Chart *chart, const Series *series, size_t i); /* of a bar or cell */
double mark_radius(const Series *series);
void marks_draw(const Chart *chart);

/* labels.c */
MUST_USE Status labels_draw(const Chart *chart);

/* ranks.c */
MUST_USE Status rank_diagram_draw(Sheet *sheet);

static inline bool bars_lie_flat(const Figure *figure) {
    return figure->y.names != NULL && figure->x.names == NULL;
}

static inline bool is_line(const Series *series) {
    return series->mark == MARK_LINE || series->mark == MARK_TRACE;
}

static inline bool is_box(const Series *series) {
    return series->mark == MARK_BARS || series->mark == MARK_CELLS;
}

static inline bool is_rule(const Series *series) {
    return series->mark == MARK_VERTICAL || series->mark == MARK_HORIZONTAL;
}

/* The other end of the rule that has its place at `at`. */
static inline Point rule_end(const Chart *chart, const Series *series, Point at) {
    return series->mark == MARK_VERTICAL ? (Point){at.x, chart->frame.bottom}
                                         : (Point){chart->frame.left, at.y};
}

static inline double cell_shade(const Series *series, size_t i) {
    return series->shades != NULL && series->shades[i] > 0 ? fmin(series->shades[i], 1) : 0;
}

static inline bool frame_holds(const Chart *chart, Point at) {
    return scale_holds(&chart->x, at.x) && scale_holds(&chart->y, at.y);
}

static inline bool spans_x(const Figure *figure, const Series *series) {
    if (is_rule(series)) {
        return series->mark == MARK_VERTICAL;
    }
    return series->mark == MARK_BARS ? bars_lie_flat(figure) : series->spans_x;
}

#endif
