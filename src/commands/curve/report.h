/* The report of some curves. */
#ifndef ASSAY_COMMANDS_CURVE_REPORT_H
#define ASSAY_COMMANDS_CURVE_REPORT_H

#include "commands/curve/compute.h"
#include "report/report.h"

MUST_USE Status report_curves(Context *context, const CurveDesign *design, const Curve *curves,
                              Report *report);

/* One metric's training and test curves, with the settings that were chosen. */
MUST_USE Status draw_curve(Context *context, const char *dataset, const Curve *curve, size_t metric,
                           Report *report);

#endif
