/* Telling a power analysis. */
#ifndef ASSAY_COMMANDS_POWER_REPORT_H
#define ASSAY_COMMANDS_POWER_REPORT_H

#include "commands/power/compute/budget.h"
#include "report/report.h"

static inline const char *item_noun(const PowerAnalysis *analysis) {
    return analysis->scores != NULL ? scores_task_noun(analysis->scores) : "item";
}

static inline Style difference_style(const PowerAnalysis *analysis) {
    return analysis->scores != NULL && analysis->scores->scale.is_fraction ? STYLE_POINTS
                                                                           : STYLE_PLAIN;
}

void report_power(Context *context, const PowerAnalysis *analysis, Report *report);

void draw_power(Arena *arena, const PowerAnalysis *analysis, const PowerCurve *curve,
                Report *report);

void report_budget(Context *context, const Budget *budget, Report *report);

#endif
