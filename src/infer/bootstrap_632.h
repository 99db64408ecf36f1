/* The bootstrap's estimators, for any metric: .632 and .632+ (Efron and Tibshirani 1997), and the
 * optimism-corrected one (Efron 1983; Harrell, Lee and Mark 1996). */
#ifndef ASSAY_INFER_BOOTSTRAP_632_H
#define ASSAY_INFER_BOOTSTRAP_632_H

#include "data/scores.h"

typedef struct BootstrapEstimates {
    Estimate out_of_bag;
    Estimate point_632;
    Estimate point_632_plus;

    /* Only from bootstrap_optimism. */
    Estimate optimism_corrected;
    double optimism;
    bool memorises; /* so that correction is too small, and `out_of_bag` is nearer the truth */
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

#define OPTIMISM_INTERVAL "optimism-bootstrap"

/* A metric of each resample's model on three sets of rows. */
typedef struct ResampleValues {
    size_t count;
    const double *on_sample;
    const double *on_all_rows;
    const double *out_of_bag;
    size_t units; /* the rows, or groups, that were drawn from */
} ResampleValues;

/* The optimism is the mean of on_sample - on_all_rows, and is taken from `training`. The interval
 * is assay's own. Its standard error is the spread of that difference, and on the worse side it
 * allows too for the error of the correction and the bias that memorising leaves. Needs
 * `out_of_bag`. O(resamples). */
void bootstrap_optimism(ResampleValues values, double training, Scale scale, double level,
                        BootstrapEstimates *estimates);

#endif
