/* What `power` is asked, once figures and pilot have been brought to one form. */
#ifndef ASSAY_COMMANDS_POWER_QUESTION_H
#define ASSAY_COMMANDS_POWER_QUESTION_H

#include "commands/power/power.h"
#include "infer/pilot.h"
#include "infer/power.h"

typedef struct Question {
    PlannedTest test;
    double difference; /* either is NaN if there is none */
    double items;
    const char *noun; /* "item" */
    Style style;      /* of a difference */

    /* The rest is set only with a pilot. */
    const Scores *scores;
    size_t a;
    size_t b;
    Pilot pilot;
    bool of_folds;
    bool difference_is_pilots;
} Question;

MUST_USE Status power_pose(Context *context, const Scores *scores, const PowerOptions *options,
                           Question *question);

/* Power against the number of items; for folds, which cannot be added to, against the difference.
 */
MUST_USE Status power_figure(Context *context, const Question *question, Report *report);

#endif
