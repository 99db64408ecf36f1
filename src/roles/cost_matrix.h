/* Reading what each kind of mistake costs. */
#ifndef ASSAY_ROLES_COST_MATRIX_H
#define ASSAY_ROLES_COST_MATRIX_H

#include "data/dataset.h"

/* Sets the target's costs from a table whose rows are actual classes and whose columns are
 * predicted ones, both bound by name. Does nothing if `path` is NULL. */
MUST_USE Status read_cost_matrix(Context *context, const char *path, Target *target);

#endif
