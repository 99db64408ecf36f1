/* Least squares where X is known only by its products. */
#ifndef ASSAY_LEARN_LINEAR_CONJUGATE_H
#define ASSAY_LEARN_LINEAR_CONJUGATE_H

#include "learn/linear/formula.h"

/* Fills the formula's zeroed coefficients, as system_solve would. */
MUST_USE Status solve_by_conjugate_gradients(Context *context, const DesignColumn *target,
                                             double penalty, Formula *formula, bool *has_converged);

#endif
