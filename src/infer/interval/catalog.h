/* The intervals that can be asked for by name. */
#ifndef ASSAY_INFER_INTERVAL_CATALOG_H
#define ASSAY_INFER_INTERVAL_CATALOG_H

#include "infer/interval.h"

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
    INTERVAL_BCA,
    INTERVAL_OVER_SPLITS
} IntervalKind;

typedef struct IntervalMethod {
    Entry entry;
    const char *title; /* for a sentence: "Wilson's score interval" */

    /* NULL for a method that needs each row's value. 0 <= successes <= trials, and trials > 0. */
    Estimate (*of_proportion)(double successes, double trials, double level);
    IntervalKind kind;
} IntervalMethod;

static inline bool is_adjusted_kind(IntervalKind kind) {
    return kind == INTERVAL_ADJUSTED_T || kind == INTERVAL_ADJUSTED_DELONG ||
           kind == INTERVAL_ADJUSTED_DELTA;
}

static inline bool is_bootstrap_kind(IntervalKind kind) {
    return kind == INTERVAL_PERCENTILE || kind == INTERVAL_BCA;
}

/* NULL for a NULL name. */
MUST_USE Status interval_method_find(Context *context, const char *name,
                                     const IntervalMethod **method);

/* For a request in which nothing but a bootstrap interval would draw resamples. */
void note_unused_resamples(Context *context, const IntervalOptions *options);

#endif
