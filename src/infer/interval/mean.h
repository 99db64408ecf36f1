/* The mean of a sample that may be weighted and clustered. */
#ifndef ASSAY_INFER_INTERVAL_MEAN_H
#define ASSAY_INFER_INTERVAL_MEAN_H

#include "data/scores.h"
#include "metric/weighted.h"

typedef struct MeanError {
    double mean;
    double error;           /* the standard error; exactly 0 if the spread is only rounding */
    double df;              /* one less than the rows, or clusters, that count */
    double effective_count; /* Kish's, of rows or of clusters */
    double effective_rows;  /* from cluster_error only: Kish's, of the rows in the clusters */
    const char *reason;     /* why `error` is NaN, else NULL */

    /* These are 0 unless the sample wants its shape and has no clusters; cluster_error gives the
     * first. */
    double skew;              /* of the mean itself, from -1 to 1: the values' over root n */
    double influential_count; /* how many equal residuals would be as concentrated as these */
} MeanError;

/* With weights or clusters, by the sandwich variance (Liang and Zeger 1986). */
MUST_USE Status mean_error(Context *context, const MeanSample *sample, MeanError *found);

/* Sums over independent units, rows or clusters, of their weight and weight * (value - mean). */
typedef struct UnitSums {
    size_t count;
    bool are_clusters;
    double weight;
    double squared_weights;
    double squared_residuals;
} UnitSums;

/* The residuals are in multiples of `unit`. */
MeanError mean_error_of_units(double mean, double unit, UnitSums sums);

/* Student's interval, which is called "t" or "cluster-t". */
Estimate mean_t_interval(MeanError found, bool has_clusters, Scale scale, double level);

/* How many standard errors Student's interval reaches. `freedom` may be infinite. */
double critical_value(double level, double df);

/* The point that lies `step` from the value, as measured where the scale has no ends: on the logit
 * scale between two, and on the log scale beside one. For a correlation this is Fisher's z. */
double step_within(double value, double step, Scale scale);

/* A step of `reach` each way. A small sample is apt to miss a long tail, so the step is 1 + |skew|
 * times as long on the side to which it is skewed. */
Estimate stepped_interval(double value, double reach, double skew, Scale scale, const char *method);

Estimate estimate_without_bounds(double value, const char *method, const char *reason);

/* The bounds, cut to the scale and stretched to hold the value. */
Estimate estimate_within(double value, double low, double high, Scale scale, const char *method);

/* Values that do not vary say nothing of their spread. Within a known range it is at most that of
 * values at the two ends, so Wilson's interval is safe. Otherwise there is none. */
Estimate interval_without_spread(double value, double trials, Scale scale, double level,
                                 const char *method);

#endif
