/* Warnings, before any training, of what in a data set would make an estimate too good. */
#ifndef ASSAY_EXPERIMENT_LEAKS_H
#define ASSAY_EXPERIMENT_LEAKS_H

#include "plan/plan.h"

/* Adds the notes `identifier`, `duplicates` and `target-leak` where they apply. `splits` is NULL
 * where nothing is tested, and duplicates are then not reported. Linear in the cells. */
MUST_USE Status warn_of_leaks(Context *context, const Dataset *dataset, const Splits *splits);

#endif
