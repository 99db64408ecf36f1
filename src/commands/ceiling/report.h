/* Telling a ceiling check. */
#ifndef ASSAY_COMMANDS_CEILING_REPORT_H
#define ASSAY_COMMANDS_CEILING_REPORT_H

#include "commands/ceiling/compute.h"
#include "report/report.h"

/* Adds its keys to `into`, and its answer and evidence to the report. Anywhere but at the root, it
 * leaves out what a report that already shows the scores does not need. */
MUST_USE Status report_ceiling(Context *context, const CeilingCheck *check, Report *report,
                               Value *into);

#endif
