/* Which analyses apply to some results. */
#ifndef ASSAY_COMMANDS_REPORT_COMPUTE_H
#define ASSAY_COMMANDS_REPORT_COMPUTE_H

#include "data/results.h"

/* Where nobody chose the threshold of any model of two classes, leaves the models their scores
 * alone, so that no metric rests on it. What `results` pointed to is unchanged. */
MUST_USE Status drop_assumed_classes(Arena *arena, Results *results);

/* Each of the rest fails with ASSAY_BAD_INPUT, and the reason as a clause, if its analysis does not
 * apply. */

/* For setting models side by side. `why_unpaired` is NULL if they could be matched row by row. */
MUST_USE Status check_rivals(Context *context, const Results *results, const char *why_unpaired);

/* For a ceiling check that was not asked for. */
MUST_USE Status check_benchmark(Context *context, const Results *results);

/* For an ROC analysis. */
MUST_USE Status check_curves(Context *context, const Results *results);

#endif
