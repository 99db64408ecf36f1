/* What the best of several models on the same rows can be expected to score on new ones. */
#ifndef ASSAY_COMMANDS_SCORE_REPORT_BEST_H
#define ASSAY_COMMANDS_SCORE_REPORT_BEST_H

#include "commands/score/report.h"
#include "commands/score/scorecard.h"

/* Adds `winners`, one for each data set. `cards` are those of the predictions and then
 * of the scores, model by model. */
MUST_USE Status tell_winners(Context *context, const Results *results, const Scorecards *cards,
                             const IntervalOptions *intervals, Report *report);

#endif
