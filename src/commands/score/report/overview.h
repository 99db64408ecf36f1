/* What the answer and the tables need to know of all the scorecards together. */
#ifndef ASSAY_COMMANDS_SCORE_REPORT_OVERVIEW_H
#define ASSAY_COMMANDS_SCORE_REPORT_OVERVIEW_H

#include "base/dictionary.h"
#include "commands/score/scorecard.h"

typedef struct Overview {
    Context *context;
    Report *report;
    const Scorecards *cards;
    Dictionary datasets;
    Dictionary models;
    const CardEntry **shown; /* one of each metric that text shows; the first leads */
    size_t shown_count;
    const CardEntry **key; /* the few of those that fit beside each other */
    size_t key_count;
} Overview;

/* The leading metric, signed so that less is better; NaN if the card lacks it. */
double overview_loss(const Overview *overview, const Scorecard *card);

/* The model's name, flagged if it has seen its test rows. NULL when memory runs out. */
const char *marked_name(Arena *arena, const Scorecard *card);

/* Adds `dataset`, `model`, `n`, `metrics` and the rest to `result`. */
void put_scorecard(const Scorecard *card, Value *result);

MUST_USE Status tell_answer(const Overview *overview);

/* Leaves in `shown` only the metrics that the tables had room for. */
MUST_USE Status tell_tables(Overview *overview);

#endif
