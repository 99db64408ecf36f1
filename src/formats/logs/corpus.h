/* Metrics of a whole corpus, which are no mean of its items' scores. */
#ifndef ASSAY_FORMATS_LOGS_CORPUS_H
#define ASSAY_FORMATS_LOGS_CORPUS_H

#include <stdbool.h>
#include <stddef.h>

/* What an item adds to its metric. The first is NaN if it has no score. */
typedef struct Terms {
    double first;
    double second;
} Terms;

/* In terms of each item's two terms, a and b. */
typedef enum Aggregation {
    AGGREGATE_MEAN,          /* of a */
    AGGREGATE_RATIO,         /* sum(a) / sum(b) */
    AGGREGATE_PERPLEXITY,    /* exp(-sum(a) / sum(b)), for log-likelihoods and lengths */
    AGGREGATE_BITS_PER_BYTE, /* -sum(a) / sum(b) / log(2) */
    AGGREGATE_F1,            /* of actual and predicted classes, each 0 or 1 */
    AGGREGATE_MCC            /* likewise */
} Aggregation;

/* Replaces each first term by the item's jackknife pseudo-value, centred on the metric t:
 * t + (n - 1) (mean of t(-j) - t(-i)), where t(-i) leaves item i out (Tukey 1958). Their mean is t
 * and its standard error the jackknife's, so they pair and cluster as scores do. False if the
 * metric is not defined for these terms. O(n). */
bool corpus_pseudo_values(Aggregation aggregation, Terms *terms, size_t count);

#endif
