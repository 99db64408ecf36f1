/* Finding the coefficients of least loss. */
#ifndef ASSAY_LEARN_LOGISTIC_MINIMISE_H
#define ASSAY_LEARN_LOGISTIC_MINIMISE_H

#include "learn/logistic/likelihood.h"

typedef enum Ending { ENDED_AT_MINIMUM, ENDED_SEPARATED, ENDED_EARLY } Ending;

/* Starts from `coefficients`, and overwrites them. */
MUST_USE Status minimise(Context *context, const Likelihood *likelihood, double *coefficients,
                         Ending *ending);

/* The effective number of parameters under a penalty, or 0 if there are too many to work it out. */
MUST_USE Status effective_parameters(Context *context, const Likelihood *likelihood,
                                     const double *coefficients, double *count);

#endif
