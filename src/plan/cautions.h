/* The notes that several plans give: on rare classes, and on leaks in the user's own splits. */
#ifndef ASSAY_PLAN_CAUTIONS_H
#define ASSAY_PLAN_CAUTIONS_H

#include "plan/units.h"

/* Notes the classes that occur, but in fewer than `fewest` units. `effect` says what follows. */
MUST_USE Status note_rare_classes(Context *context, const Population *population,
                                  const Units *units, size_t fewest, const char *effect);

/* Notes that a plan trains on rows later than those it tests, if the rows have times. */
void note_ignored_times(Context *context, const Population *population, const Plan *plan);

/* Notes groups that lie in more than one of `folds`, which is by row. */
MUST_USE Status note_cut_groups(Context *context, const Population *population,
                                const int32_t *folds);

/* For a single split that the user made: notes cut groups, test rows that are not later than all
 * training rows, and tested classes that training lacks. */
MUST_USE Status note_given_split(Context *context, const Population *population,
                                 const Split *split);

#endif
