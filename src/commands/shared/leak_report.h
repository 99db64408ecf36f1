/* Warnings, before any training, of what in a data set would make an estimate too good. */
#ifndef ASSAY_COMMANDS_SHARED_LEAK_REPORT_H
#define ASSAY_COMMANDS_SHARED_LEAK_REPORT_H

#include "plan/plan.h"

/* Adds the notes `duplicates` and `target-leak` where they apply. `splits` is NULL
 * where nothing is tested. */
MUST_USE Status warn_of_leaks(Context *context, const Dataset *dataset, const Splits *splits);

#endif
