/* Figures. An analysis says what is to be shown, in the data's own units; the plotting layer picks
 * sizes, ticks, colours and the places of labels. As with tables, building never fails by itself,
 * all arguments are copied, and a NULL figure is ignored. */
#ifndef ASSAY_REPORT_FIGURE_H
#define ASSAY_REPORT_FIGURE_H

#include "report/report.h"

typedef struct Figure Figure;

/* Figures take time and memory, so a report has them only on request. */
void report_ask_for_figures(Report *report);
bool report_wants_figures(const Report *report);

typedef struct Axis {
    const char *label;
    Style style;
    double minimum; /* if it equals `maximum`, the axis is fitted to the data */
    double maximum;
    bool is_logarithmic;
    bool is_whole; /* ticks fall on whole numbers */

    /* Categories at 0, 1, 2 and so on: from the left, or from the top. May be NULL. */
    const char *const *names;
    size_t name_count;
} Axis;

typedef enum Mark {
    MARK_POINTS,   /* intervals are whiskers */
    MARK_LINE,     /* intervals are a band */
    MARK_TRACE,    /* a line with a point at each value */
    MARK_BARS,     /* up from 0, as wide as the gaps between values of x allow */
    MARK_CELLS,    /* on two axes of categories, shaded by `shades` from 0 to 1 */
    MARK_VERTICAL, /* a rule across the figure at each x; an interval is a band */
    MARK_HORIZONTAL
} Mark;

typedef enum Emphasis {
    EMPHASIS_USUAL,
    EMPHASIS_REFERENCE, /* grey and thin: a diagonal, a limit, the also-rans */
    EMPHASIS_STRONG     /* the chosen point, the hull */
} Emphasis;

/* A value that is not finite is left out. Long lines and dense clouds are thinned when added. */
typedef struct Series {
    const char *name;   /* for the legend; NULL to stay out of it */
    const char *remark; /* follows the name there, and is never shortened; may be NULL */
    Mark mark;
    Emphasis emphasis;
    size_t colour; /* series with one number share a colour and a shape */
    bool is_dashed;
    bool is_unseen; /* points that only answer to the pointer, for the values along a line */

    size_t count;
    const double *x; /* NULL for 0, 1, 2 and so on, as for `y` */
    const double *y;
    const double *low; /* intervals, along y unless `spans_x`; may be NULL */
    const double *high;
    bool spans_x;
    const double *shades;

    const char *const *labels; /* by value, shown on hover; may be NULL */
    bool prints_labels;        /* and also beside each point or in each cell, where they fit */
} Series;

/* NULL unless figures are wanted. `name` is a short word that names its file; the first figure is
 * the report's main one. The caption says how to read it. */
Figure *report_figure(Report *report, const char *name, const char *title, const char *caption,
                      Axis x, Axis y);
void figure_add(Figure *figure, const Series *series);

enum { MAX_SIDE_BY_SIDE = 2 }; /* figures of one model each, on a page */

/* A page folds away all figures but the main one, and those given to this. */
void figure_feature(Figure *figure);

/* A static sentence for the page's methods, on what only the figure shows. */
void figure_method(Figure *figure, const char *sentence);

/* Demsar's diagram: models along an axis of mean ranks, and a bar under each run of them that
 * cannot be told apart. */
typedef struct RankDiagram {
    size_t model_count;
    const char *const *models; /* best first */
    const double *mean_ranks;
    const size_t *bar_ends;     /* by model: the last one that a bar from it reaches */
    double critical_difference; /* NaN if the test has none */
} RankDiagram;

void report_rank_diagram(Report *report, const char *name, const char *title, const char *caption,
                         const RankDiagram *diagram);

#endif
