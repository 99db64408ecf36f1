/* The figures of scorecards, and of what lies behind them. */
#ifndef ASSAY_COMMANDS_SCORE_FIGURES_H
#define ASSAY_COMMANDS_SCORE_FIGURES_H

#include "commands/score/report/overview.h"

/* The model that a figure is of. */
typedef struct Owner {
    const char *whose;
    bool is_alone;
} Owner;

/* Among several models, a figure's file says whose it is. NULL when memory runs out. */
const char *name_for_owner(Arena *arena, const char *kind, Owner owner);

/* The key metrics with their intervals: by subgroup, by data set or by model. */
MUST_USE Status draw_scorecards(const Overview *overview);

/* Reliability diagrams and confusion matrices, from the cards' results. */
MUST_USE Status draw_classifiers(Context *context, const Scorecards *cards, Report *report);

/* Predicted against actual, and residuals. */
MUST_USE Status draw_regressions(Context *context, const Predictions *predictions, size_t count,
                                 Report *report);

#endif
