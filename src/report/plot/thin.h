/* Choosing the values of a series that make a difference to its picture. */
#ifndef ASSAY_REPORT_PLOT_THIN_H
#define ASSAY_REPORT_PLOT_THIN_H

#include "report/figure.h"

typedef struct Selection {
    size_t count;
    size_t *indices; /* ascending; NULL for the first `count` */
} Selection;

static inline size_t selected(Selection selection, size_t i) {
    return selection.indices != NULL ? selection.indices[i] : i;
}

static inline double coordinate(const double *values, size_t i) {
    return values != NULL ? values[i] : (double)i;
}

/* A line moves by under half a pixel. A cloud keeps an even sample, which shows its density, and a
 * point wherever there would otherwise be none. Time is linear in the count. */
MUST_USE Status thin_series(Arena *arena, const Series *series, const Axis *x, const Axis *y,
                            Selection *kept);

#endif
