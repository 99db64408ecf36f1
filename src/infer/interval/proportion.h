/* Intervals for a proportion, as the catalog of intervals describes them. */
#ifndef ASSAY_INFER_INTERVAL_PROPORTION_H
#define ASSAY_INFER_INTERVAL_PROPORTION_H

#include "base/catalog.h"

typedef enum IntervalKind {
    INTERVAL_PROPORTION,
    INTERVAL_ADJUSTED_T,
    INTERVAL_T,
    INTERVAL_ADJUSTED_DELONG,
    INTERVAL_ADJUSTED_DELTA,
    INTERVAL_DELONG,
    INTERVAL_DELONG_LOGIT,
    INTERVAL_DELTA,
    INTERVAL_CR2,
    INTERVAL_PERCENTILE,
    INTERVAL_BCA
} IntervalKind;

typedef struct IntervalMethod {
    Entry entry;
    const char *title; /* for a sentence: "Wilson's score interval" */

    /* NULL for a method that needs each row's value. 0 <= successes <= trials, and trials > 0. */
    Estimate (*of_proportion)(double successes, double trials, double level);
    IntervalKind kind;
} IntervalMethod;

extern const IntervalMethod wilson_method;
extern const IntervalMethod wald_method;
extern const IntervalMethod exact_method;
extern const IntervalMethod jeffreys_method;

/* Wilson's, or the exact one if either outcome occurs 1 to 4 times. */
const IntervalMethod *default_proportion_method(double successes, double trials);

/* NULL for a NULL name. */
MUST_USE Status interval_method_find(Context *context, const char *name,
                                     const IntervalMethod **method);

/* The trials that a weighted share is worth: Kish's count, or fewer if heavy rows are so unlike the
 * rest that the share has this `variance`. */
double effective_trials(double share, double kish_count, double variance);

/* The interval for a share of `trials`, with a note if the method had to give way to Wilson's. A
 * NULL method is the default. */
Estimate share_interval(Context *context, const IntervalMethod *method, double share,
                        double trials);

#endif
