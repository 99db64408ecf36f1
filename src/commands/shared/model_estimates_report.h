/* What `score` and `compare` both tell of votes and of a judge. */
#ifndef ASSAY_COMMANDS_SHARED_MODEL_ESTIMATES_REPORT_H
#define ASSAY_COMMANDS_SHARED_MODEL_ESTIMATES_REPORT_H

#include "commands/shared/model_estimates.h"
#include "report/report.h"

/* Adds `votes` or `judge` to the root, and follows the main answer with what they show. Does
 * nothing for other estimates, or if another section of the page has. */
void tell_source(Context *context, const ModelEstimates *estimates, Report *report);

#endif
