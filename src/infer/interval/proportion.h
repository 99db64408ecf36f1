/* Intervals for a proportion, as the catalog of intervals describes them. */
#ifndef ASSAY_INFER_INTERVAL_PROPORTION_H
#define ASSAY_INFER_INTERVAL_PROPORTION_H

#include "infer/interval/catalog.h"

extern const IntervalMethod wilson_method;
extern const IntervalMethod wald_method;
extern const IntervalMethod exact_method;
extern const IntervalMethod jeffreys_method;

/* The trials that a weighted share is worth: Kish's count, or fewer if heavy rows are so unlike the
 * rest that the share has this `variance`. */
double effective_trials(double share, double kish_count, double variance);

/* The interval for a share of `trials`, with a note if the method had to give way to Wilson's. A
 * NULL method is the default: Wilson's, or the exact one if either outcome occurs 1 to 4 times. */
Estimate share_interval(Context *context, const IntervalMethod *method, double share,
                        double trials);

#endif
