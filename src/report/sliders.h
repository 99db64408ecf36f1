/* Sliders that choose among classifiers by expected cost, for formats that can move. Like all
 * building, adding them never fails by itself and copies its arguments. */
#ifndef ASSAY_REPORT_SLIDERS_H
#define ASSAY_REPORT_SLIDERS_H

#include "report/figure.h"

typedef struct Sliders {
    const Figure *figure;
    const char *line_name; /* static: its series for the line of equal cost, and the chosen point */
    const char *point_name;

    size_t count; /* of classifiers, by rising x */
    const char *const *names;
    const double *x; /* the share of negatives that each flags */
    const double *y; /* and of positives */

    double share; /* where the sliders start: the share of positives, and each error's cost */
    double cost_fp;
    double cost_fn;
    double cost_tn; /* of right answers */
    double cost_tp;

    const struct Sliders *next; /* the report's own */
} Sliders;

void report_sliders(Report *report, Sliders sliders);

#endif
