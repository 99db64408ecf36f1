/* What the readers' headers promise of their results. Each check reads every element, so that the
 * sanitizers see an array that is too short or already freed. */
#ifndef ASSAY_FUZZ_INVARIANTS_H
#define ASSAY_FUZZ_INVARIANTS_H

#include "roles/results.h"

/* Success, or a refusal with a message. Returns whether it is success. */
bool check_status(const Context *context, Status status);

void check_table(const Table *table);
void check_dataset(const Dataset *dataset);
void check_results(const Results *results);

#endif
