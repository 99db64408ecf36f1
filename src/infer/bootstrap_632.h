/* The .632 and .632+ bootstrap estimators (Efron and Tibshirani 1997), for any metric. */
#ifndef ASSAY_INFER_BOOTSTRAP_632_H
#define ASSAY_INFER_BOOTSTRAP_632_H

#include "data/scores.h"

typedef struct BootstrapEstimates {
    Estimate out_of_bag;
    Estimate point_632;
    Estimate point_632_plus;
} BootstrapEstimates;

/* .632 is 0.368 training + 0.632 out of the bag, where `training` is the metric of a model trained
 * and tested on all rows. .632+ raises the second weight to 0.632 / (1 - 0.368 R), for the rate R
 * at which it overfits, and is undefined without a no-information rate. No variance is known for
 * either, so each takes the width of the out-of-bag interval. O(1). */
BootstrapEstimates bootstrap_632(Estimate out_of_bag, double training, double no_information,
                                 Scale scale);

/* The blends flatter a learner that memorises its rows, by more than their intervals reach. This
 * stretches those to hold the out-of-bag interval, which errs the other way. It is assay's own. */
void bootstrap_632_allow_for_bias(BootstrapEstimates *estimates);

#endif
