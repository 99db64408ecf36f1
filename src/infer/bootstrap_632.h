/* The .632 and .632+ bootstrap estimators (Efron and Tibshirani 1997), for any metric. */
#ifndef ASSAY_INFER_BOOTSTRAP_632_H
#define ASSAY_INFER_BOOTSTRAP_632_H

#include "data/scores.h"

typedef struct BootstrapEstimates {
    Estimate out_of_bag;
    Estimate point_632;
    Estimate point_632_plus;
} BootstrapEstimates;

/* `training` is the metric of a model trained and tested on all rows. No variance is known for the
 * two blends, so each takes the width of the out-of-bag interval. */
BootstrapEstimates bootstrap_632(Estimate out_of_bag, double training, double no_information,
                                 Scale scale);

/* The blends flatter a learner that memorises its rows, by more than their intervals reach. This
 * stretches those to hold the out-of-bag interval, which errs the other way. */
void bootstrap_632_allow_for_bias(BootstrapEstimates *estimates);

#endif
