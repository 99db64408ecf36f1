/* What lies behind a classifier's metrics. Each call adds its keys to the card's result. */
#ifndef ASSAY_COMMANDS_SCORE_REPORT_DETAILS_H
#define ASSAY_COMMANDS_SCORE_REPORT_DETAILS_H

#include "commands/score/scorecard.h"

typedef struct Details {
    const Scorecard *card;
    ModelPredictions predictions; /* all rows, whatever their split */
    const IntervalOptions *intervals;
    Report *report;
    const char *whose; /* ends a title: "", or " for c45"; NULL if no table is to be shown */
} Details;

/* `confusion` and `classes`. */
MUST_USE Status tell_confusion(Context *context, const Details *details);

/* `calibration`. */
MUST_USE Status tell_calibration(Context *context, const Details *details);

#endif
