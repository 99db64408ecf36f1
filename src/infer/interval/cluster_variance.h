/* The standard error of a mean over few or uneven clusters: Bell and McCaffrey's (2002)
 * bias-reduced variance, CR2, with Imbens and Kolesar's (2016) degrees of freedom. For clusters of
 * one size these are the usual cluster-robust variance and G - 1. */
#ifndef ASSAY_INFER_INTERVAL_CLUSTER_VARIANCE_H
#define ASSAY_INFER_INTERVAL_CLUSTER_VARIANCE_H

#include "infer/interval/mean.h"
#include "metric/metric.h"

/* Sums over one cluster's rows. */
typedef struct ClusterTotal {
    double weight; /* 0 for a cluster that does not count */
    double squared_weights;
    double residual; /* of weight * (value - mean), as a share of all the rows' weight */
    double squared_residuals;
} ClusterTotal;

/* The residuals are in multiples of `unit`. */
MeanError cluster_error_of_totals(double mean, double unit, const ClusterTotal *totals,
                                  size_t count);

/* Without clusters each row is its own. `classes` is from classes_to_balance, or NULL. */
MUST_USE Status cluster_error(Context *context, const MeanSample *sample, const Target *classes,
                              MeanError *found);

/* A metric that sets classes against each other rests on the rarer ones, so a cluster's size is
 * taken with the commonest class weighing no more than the rest. NULL for any other metric. */
const Target *classes_to_balance(const Metric *metric, const Target *actual);

/* Whether the usual cluster-robust t test at 5% could reject a true null over 6.5% of the time.
 * Only the sample's gaps, weights and clusters matter. */
MUST_USE Status clusters_are_uneven(Context *context, const MeanSample *sample,
                                    const Target *classes, bool *are_uneven);

#endif
