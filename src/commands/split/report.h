/* The report of `assay split`. */
#ifndef ASSAY_COMMANDS_SPLIT_REPORT_H
#define ASSAY_COMMANDS_SPLIT_REPORT_H

#include "commands/split/compute.h"
#include "report/report.h"

/* Goes through all the splits of an open listing. */
MUST_USE Status report_splits(Context *context, Listing *listing, Report *report);

#endif
