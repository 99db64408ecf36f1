/* Which analyses apply to some results. */
#ifndef ASSAY_COMMANDS_REPORT_COMPUTE_H
#define ASSAY_COMMANDS_REPORT_COMPUTE_H

#include "data/results.h"

/* Each fails with ASSAY_BAD_INPUT, and the reason as a clause, if it does not. */

/* For setting models side by side. `why_unpaired` is NULL if they could be matched row by row. */
MUST_USE Status check_rivals(Context *context, const Results *results, const char *why_unpaired);

/* For an ROC analysis. */
MUST_USE Status check_curves(Context *context, const Results *results);

#endif
