/* The report of a finished experiment. */
#ifndef ASSAY_COMMANDS_RUN_REPORT_H
#define ASSAY_COMMANDS_RUN_REPORT_H

#include "commands/ceiling/ceiling.h"
#include "commands/compare/report.h"
#include "commands/run/compute.h"

typedef struct RunAnalyses {
    IntervalOptions intervals;
    CompareOptions comparison;
    CeilingOptions ceiling;
    bool metrics_were_chosen;
} RunAnalyses;

/* Each learner's results; with two learners, the comparison; with two data sets too, the ceiling.
 */
MUST_USE Status report_run(Context *context, const Experiment *experiment,
                           const RunAnalyses *analyses, Report *report);

#endif
