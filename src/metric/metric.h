/* Metrics: what each needs, its range and direction, and its value on a test set. */
#ifndef ASSAY_METRIC_METRIC_H
#define ASSAY_METRIC_METRIC_H

#include "base/catalog.h"
#include "data/predictions.h"
#include "data/scores.h"

/* One model on one test set. */
typedef struct Outcomes {
    size_t count;
    Target actual;
    ModelOutputs model;
    const double *weights;  /* may be NULL */
    const Column *clusters; /* may be NULL */
} Outcomes;

Outcomes outcomes_of(const Predictions *predictions, size_t model);

typedef enum MetricNeed {
    NEEDS_CLASSES,
    NEEDS_SCORES,
    NEEDS_PROBABILITIES,
    NEEDS_VALUES
} MetricNeed;

typedef struct Metric {
    Entry entry;
    MetricNeed need;
    bool lower_is_better;
    bool is_fraction; /* text shows it as a percentage */
    double minimum;   /* may be infinite */
    double maximum;

    /* The metric is the weighted mean of these values, or else their root mean square. */
    void (*row_values)(const Outcomes *outcomes, double *values);
    bool is_root_mean_square;

    Status (*no_information)(Context *context, const Outcomes *outcomes, double *value);
} Metric;

extern const Catalog metric_catalog;

typedef struct MetricList {
    const Metric **items;
    size_t count;
} MetricList;

Scale metric_scale(const Metric *metric);
Problem metric_problem(const Metric *metric);

/* Looks up the names given to --metric. Metrics of different problems are refused. */
MUST_USE Status metrics_parse(Context *context, const TextList *names, MetricList *metrics);

/* The value of each metric, without an interval. An undefined one is NaN, with a static reason. */
MUST_USE Status metrics_measure(Context *context, const Outcomes *outcomes, MetricList metrics,
                                Estimate *values);

/* Where the metric is the weighted mean of a value for each row, points `*values` at those, in the
 * context's arena. Otherwise sets it to NULL. */
MUST_USE Status metric_row_values(Context *context, const Outcomes *outcomes, const Metric *metric,
                                  const double **values);

/* A metric as a function of one weighted mean: the mean of `values` itself, or for a root mean
 * square, `unit` times its root. The unit keeps squares from overflowing. */
typedef struct MetricTerms {
    const double *values;
    double unit;
} MetricTerms;

MUST_USE Status metric_terms(Context *context, const Outcomes *outcomes, const Metric *metric,
                             MetricTerms *terms);

/* Turns an estimate of the terms' mean into one of the metric. */
Estimate metric_from_mean(const Metric *metric, MetricTerms terms, Estimate mean);

/* The value expected if predictions were paired with rows at random: Efron and Tibshirani's
 * no-information rate. */
MUST_USE Status metric_no_information(Context *context, const Outcomes *outcomes,
                                      const Metric *metric, double *value);

#endif
