/* Counting the results that each model lacks, and saying so in the answer. */
#ifndef ASSAY_COMMANDS_SHARED_MISSING_H
#define ASSAY_COMMANDS_SHARED_MISSING_H

#include "report/report.h"
#include "roles/results.h"

/* An entry for each model that lacks anything. Unpaired models need not have each other's tasks. */
MUST_USE Status list_missing(Context *context, const Results *results, bool is_unpaired,
                             MissingList *list);

/* Ends the answer with that list, and puts it under `missing`. */
MUST_USE Status tell_missing(Context *context, const Results *results, bool is_unpaired,
                             Report *report);

#endif
