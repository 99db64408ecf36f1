/* Intervals for a proportion, as the catalog of intervals describes them. */
#ifndef ASSAY_INFER_PROPORTION_H
#define ASSAY_INFER_PROPORTION_H

#include "base/catalog.h"

typedef struct IntervalMethod {
    Entry entry;
    const char *title; /* for a sentence: "Wilson's score interval" */

    /* NULL for a method that needs each row's value. 0 <= successes <= trials, and trials > 0. */
    Estimate (*of_proportion)(double successes, double trials, double level);
} IntervalMethod;

extern const IntervalMethod wilson_method;
extern const IntervalMethod wald_method;
extern const IntervalMethod exact_method;
extern const IntervalMethod jeffreys_method;

#endif
