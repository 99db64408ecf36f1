/* The mean of one model's scores on independent tasks, or clusters of them. */
#ifndef ASSAY_INFER_INTERVAL_SCORES_H
#define ASSAY_INFER_INTERVAL_SCORES_H

#include "infer/interval.h"

/* `values` is a model's row of `means`. A named method that does not fit is refused; where it would
 * have no width, the default stays. */
MUST_USE Status estimate_scores(Context *context, const Scores *means, const double *values,
                                const IntervalOptions *options, Estimate *estimate);

#endif
