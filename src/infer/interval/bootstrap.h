/* Bootstrap intervals for any metric on one test set. */
#ifndef ASSAY_INFER_INTERVAL_BOOTSTRAP_H
#define ASSAY_INFER_INTERVAL_BOOTSTRAP_H

#include "metric/metric.h"

enum { DEFAULT_RESAMPLES = 2000 };

/* Efron's (1987) two constants. With both 0, BCa is the percentile method. */
typedef struct Bca {
    double bias;
    double acceleration;
} Bca;

/* The replicates' quantile at Phi(b + (b + z) / (1 - a (b + z))), for the normal deviate z. Where
 * the divisor is not above 0, it is their least or greatest. */
double bca_quantile(const double *sorted, size_t count, Bca bca, double z);

/* The rows to resample. Where it is quicker, each is a cell of the confusion table. */
typedef struct BootstrapRows {
    ModelPredictions predictions;
    const int32_t *copies; /* the rows in each cell; NULL for plain rows */
    bool is_quick;         /* the default number of resamples takes about a tenth of a second */
} BootstrapRows;

/* For metrics that have this need. */
MUST_USE Status bootstrap_rows(Context *context, const ModelPredictions *predictions,
                               MetricNeed need, BootstrapRows *rows);

/* The metrics share their resamples, and add their notes. BCa resamples freely, and the percentile
 * interval within classes. An interval has no width if the resamples do not vary. */
MUST_USE Status bootstrap_intervals(Context *context, const BootstrapRows *rows, MetricList metrics,
                                    bool is_bca, size_t resamples, Estimate *estimates);

#endif
