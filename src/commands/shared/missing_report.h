/* Saying in the answer which results are missing. */
#ifndef ASSAY_COMMANDS_SHARED_MISSING_REPORT_H
#define ASSAY_COMMANDS_SHARED_MISSING_REPORT_H

#include "data/results.h"
#include "report/report.h"

/* Ends the answer with what list_missing gives, and puts it under `missing`. */
MUST_USE Status tell_missing(Context *context, const Results *results, bool is_unpaired,
                             Report *report);

#endif
