/* Standard errors of a mean, of values or of a statistic's influence values, over units that may be
 * weighted, clustered and in time order. Strata are not used, which errs on the wide side. */
#ifndef ASSAY_INFER_VARIANCE_H
#define ASSAY_INFER_VARIANCE_H

#include "data/dataset.h"
#include "data/sampling_design.h"
#include "metric/weighted.h"

#include <float.h>

/* A spread below this share of the mean is rounding. */
#define ROUNDING_OF_MEAN (4 * DBL_EPSILON)

typedef enum VarianceEstimator {
    VARIANCE_NONE, /* only the value is wanted */

    /* Liang and Zeger's (1986): G / (G - 1) sum(r^2) / W^2 on G - 1 degrees of freedom, where r is
     * a unit's or cluster's sum of weight * (value - mean). Plain units give s^2 / n. O(n). */
    VARIANCE_SANDWICH,
    VARIANCE_WITH_SHAPE, /* the same, with the skewness and the influential count */

    /* Bell and McCaffrey's (2002) bias-reduced CR2: sum(r^2 / (1 - h)) / W^2 for a cluster's share
     * h of the weight, on Imbens and Kolesar's (2016) degrees of freedom. For clusters of one size
     * it is the sandwich. Without clusters each unit is its own. O(n). */
    VARIANCE_CR2,

    /* For units in time order: from the slow cosines of the series of each time's sum, and with
     * CR2's added if clusters span several times. O(n). */
    VARIANCE_LONG_RUN
} VarianceEstimator;

/* A statistic's value, and how it would vary from sample to sample. Its texts are static. */
typedef struct SampleSummary {
    double value;
    double standard_error; /* exactly 0 if the spread is only rounding */
    double df;
    const char *reason; /* why there is no standard error, else NULL */

    double independent_error; /* beside CR2's or the long-run one: if units were independent */
    double effective_count;   /* Kish's, of units or of clusters */
    double effective_rows;    /* the most independent trials that a proportion is worth */
    double skewness;          /* of the statistic, from -1 to 1: the values' over root n */
    double influential_count; /* how many equal residuals would be as concentrated as these */

    double inflation;   /* of a metric: how many standard errors noise alone may have added */
    const char *caveat; /* its Measurement's */
    const char *name;   /* of a difference: what Student's interval on this summary is called */
} SampleSummary;

/* A value for each unit, with the design's weights and clusters. NULL stands for zeros. */
MeanSample design_sample(const SamplingDesign *design, const double *values, size_t count);

/* With `balanced`, CR2 sizes each cluster as if the commonest class weighed no more than the rest,
 * since a metric that sets classes against each other rests on the rarer ones. It may be NULL. */
MUST_USE Status summarise_sample(Context *context, MeanSample sample, VarianceEstimator estimator,
                                 const Target *balanced, SampleSummary *summary);

/* Sums over independent units, rows or clusters, of their weight and weight * (value - mean). */
typedef struct UnitSums {
    size_t count;
    bool are_clusters;
    double weight;
    double squared_weights;
    double squared_residuals;
} UnitSums;

/* Sums over one cluster's rows. */
typedef struct ClusterTotal {
    double weight; /* 0 for a cluster that does not count */
    double squared_weights;
    double residual; /* of weight * (value - mean), as a share of all the rows' weight */
    double squared_residuals;
} ClusterTotal;

/* The two estimators from sums, whose residuals are in multiples of `unit`. */
SampleSummary sandwich_of_sums(double mean, double unit, UnitSums sums);
SampleSummary cr2_of_totals(double mean, double unit, const ClusterTotal *totals, size_t count);

typedef struct ClusterTotals {
    ClusterTotal *totals; /* by cluster, or without clusters by unit; their weights add up to 1 */
    size_t count;
    double mean;
    double unit;        /* of the residuals */
    double weight;      /* of all the rows, in a unit that depends only on the weights */
    const char *reason; /* why there are no totals, else NULL */
} ClusterTotals;

/* `balanced` is as for summarise_sample. */
MUST_USE Status cluster_totals(Context *context, MeanSample sample, const Target *balanced,
                               ClusterTotals *clusters);

MUST_USE Status cr2_of_sample(Context *context, MeanSample sample, const Target *balanced,
                              SampleSummary *summary);
MUST_USE Status long_run_of_sample(Context *context, MeanSample sample, const Target *balanced,
                                   SampleSummary *summary);

/* The trials that a weighted share p is worth: Kish's count, or p (1 - p) / `variance` if heavy
 * rows are so unlike the rest that this is fewer. */
double effective_trials(double share, double kish_count, double variance);

#endif
