/* Gathering estimates, one at a time, into a series of a figure. */
#ifndef ASSAY_REPORT_POINTS_H
#define ASSAY_REPORT_POINTS_H

#include "report/figure.h"

typedef struct Points {
    size_t count;
    double *places;
    double *values;
    double *lows;
    double *highs;
    const char **labels;
} Points;

MUST_USE Status points_open(Arena *arena, size_t capacity, Points *points);

/* `label` is borrowed, and may be NULL. */
void points_add(Points *points, double place, Estimate estimate, const char *label);
void points_add_value(Points *points, double place, double value, const char *label);

/* Adds them in the manner of `look`, and empties the list. Values run along y, or along x if
 * `look.spans_x`. */
void points_draw(Points *points, Figure *figure, Series look);

/* An axis for settings or sizes, logarithmic if they are spread as if by ratios. */
Axis axis_for_values(const char *label, const double *values, size_t count);

/* An axis of values if every setting is a finite number. Otherwise it borrows their names for its
 * categories, and `places` become 0, 1, 2 and so on. */
Axis axis_for_settings(const char *label, const char *const *names, double *places, size_t count);

/* For a title: "c45 on iris", or the one name if both are the same. NULL when memory runs out. */
const char *model_on_dataset(Arena *arena, const char *model, const char *dataset);

#endif
