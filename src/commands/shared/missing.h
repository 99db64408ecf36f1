/* Counting the results that each model lacks. */
#ifndef ASSAY_COMMANDS_SHARED_MISSING_H
#define ASSAY_COMMANDS_SHARED_MISSING_H

#include "data/results.h"

/* An entry for each model that lacks anything. Unpaired models need not have each other's items,
 * but do need each task of a suite's average. */
MUST_USE Status list_missing(Context *context, const Results *results, bool is_unpaired,
                             MissingList *list);

#endif
