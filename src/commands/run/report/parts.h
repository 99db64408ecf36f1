/* The parts of a run's report. */
#ifndef ASSAY_COMMANDS_RUN_REPORT_PARTS_H
#define ASSAY_COMMANDS_RUN_REPORT_PARTS_H

#include "commands/run/compute.h"

enum { MAX_SHOWN_ROWS = 40 };

typedef struct RunReport {
    Context *context;
    const Experiment *experiment;
    const Findings *findings; /* its cards have been reported */
    Report *report;
} RunReport;

static inline const Scorecard *told_card(const RunReport *run_report, size_t run, size_t learner) {
    return &run_report->findings->cards
                .items[run * run_report->experiment->learner_count + learner];
}

/* What each split chose from each grid, and the honest estimate beside the best in hindsight. */
MUST_USE Status tell_tuning(const RunReport *run_report);

/* The models' mean size, and the learners that no other beats on both it and the first metric. */
MUST_USE Status tell_complexity(const RunReport *run_report);

/* Adds `failures`, and tells like ones once. It does nothing if there are none. */
MUST_USE Status tell_failures(const RunReport *run_report);

#endif
