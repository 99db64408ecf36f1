/* The report of `assay split`. */
#ifndef ASSAY_COMMANDS_SPLIT_REPORT_H
#define ASSAY_COMMANDS_SPLIT_REPORT_H

#include "plan/plan.h"
#include "report/report.h"

/* Refuses more splits than a report can list, unless they go to a `path`. */
MUST_USE Status check_listing(Context *context, const Dataset *dataset, size_t split_count,
                              const char *path);

/* Also writes the rows of each part to `path` as CSV, unless that is NULL. */
MUST_USE Status report_splits(Context *context, const Dataset *dataset, const Splits *splits,
                              const char *path, Report *report);

#endif
