/* What a measured curve shows. */
#ifndef ASSAY_COMMANDS_CURVE_READING_H
#define ASSAY_COMMANDS_CURVE_READING_H

#include "commands/curve/compute.h"

typedef struct CurveReading {
    size_t best;     /* both are SIZE_MAX for rows, or if no point has a score */
    size_t simplest; /* within one standard error of the best */
    double standard_error;
    const char **verdicts; /* by point: "overfits", "underfits", "worse" or NULL */
    const char *text;
} CurveReading;

MUST_USE Status curve_read(Context *context, const CurveDesign *design, const Curve *curve,
                           CurveReading *reading);

/* figures.c: one metric's training and test curves, with the settings that the reading chose. */
MUST_USE Status draw_curve(Context *context, const CurveDesign *design, const Curve *curve,
                           const CurveReading *reading, size_t metric, Report *report);

#endif
