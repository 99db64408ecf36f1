/* The report of `assay merge`. */
#ifndef ASSAY_COMMANDS_MERGE_REPORT_H
#define ASSAY_COMMANDS_MERGE_REPORT_H

#include "commands/merge/compute.h"
#include "report/report.h"

void report_merge(Context *context, const Merged *merged, Report *report);

#endif
