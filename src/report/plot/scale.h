/* An axis as drawn: the stretch of values that it shows, where they fall, and its round ticks. */
#ifndef ASSAY_REPORT_PLOT_SCALE_H
#define ASSAY_REPORT_PLOT_SCALE_H

#include "report/figure.h"

enum { MAX_TICKS = 24 };

typedef struct Tick {
    double value;
    NumberText label;
} Tick;

typedef struct Scale {
    const Axis *axis;
    double first; /* the values at its ends */
    double last;
    double start; /* and their pixels */
    double end;
    bool counts_from_one;  /* as ranks do: its first tick is at 1, not 0 */
    Tick ticks[MAX_TICKS]; /* none for categories */
    size_t tick_count;
} Scale;

/* The values that a scale must hold. It is empty while `least` is above `most`. */
typedef struct Extent {
    double least;
    double most;
    bool stands_on_zero; /* as bars do */
} Extent;

/* Ignores what the axis cannot show. */
void extent_include(Extent *extent, const Axis *axis, double value);

/* Sets the values at the ends. */
Scale scale_fit(const Axis *axis, Extent extent);

/* As many as have room along `length` pixels. */
void scale_choose_ticks(Scale *scale, double length, bool is_horizontal);

/* NaN for NaN. What lies very far outside, as 0 does on a logarithmic axis, is brought nearer. */
double scale_pixel(const Scale *scale, double value);

bool axis_can_show(const Axis *axis, double value);
bool scale_holds(const Scale *scale, double pixel);

#endif
