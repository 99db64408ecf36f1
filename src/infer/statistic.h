/* Statistic: what is estimated or tested. It is a value under given weights, and perhaps each
 * unit's influence on that value: a mean of scores, a metric, or two models' difference. A Method
 * asks a statistic's properties and calls its type, and need not know which it is. */
#ifndef ASSAY_INFER_STATISTIC_H
#define ASSAY_INFER_STATISTIC_H

#include "infer/variance.h"
#include "metric/evaluator.h"

typedef enum StatisticProperty {
    IS_MEAN = 1U << 0U,       /* of a value for each unit, or that mean's root */
    IS_RATE = 1U << 1U,       /* a class's: one count of rows over another */
    IS_PROPORTION = 1U << 2U, /* a mean of 0s and 1s, or a rate */
    IS_METRIC = 1U << 3U,     /* of predictions, or the difference in one */
    IS_AUC = 1U << 4U,
    IS_INFLATED = 1U << 5U, /* noise alone raises it, even for a perfect model */
    IS_DIFFERENCE = 1U << 6U,
    IS_UNPAIRED = 1U << 7U,           /* each model has its own tasks: those where it has a score */
    HAS_INFLUENCE = 1U << 8U,         /* without this, its spread can only be found by resampling */
    HAS_CLUSTER_TOTALS = 1U << 9U,    /* which CR2 needs */
    IS_QUICK_TO_RESAMPLE = 1U << 10U, /* or resamples were asked for */
    IS_UNADJUSTED = 1U << 11U, /* its interval is to show the standard error, with no margin */
    IS_STEPPED = 1U << 12U,    /* a metric with corners or jumps */

    IS_LINEARISED = HAS_INFLUENCE | HAS_CLUSTER_TOTALS
} StatisticProperty;

/* How far values that a sample lacks may lie. Either is NaN or infinite if it is unknown. */
typedef struct Extremes {
    double least;
    double greatest;
    bool are_limits; /* both are finite, and no value lies beyond them */
} Extremes;

typedef struct Statistic Statistic;

/* These may leave scratch in the context's arena. The last two may be NULL. */
typedef struct StatisticType {
    Status (*summarise)(Context *context, const Statistic *statistic, const SamplingDesign *design,
                        VarianceEstimator estimator, SampleSummary *summary);

    /* A value for each unit, whose mean varies from sample to sample as the statistic does. */
    Status (*influence)(Context *context, const Statistic *statistic, const SamplingDesign *design,
                        MeanSample *sample);

    /* Its value if each unit occurred counts[unit] times, or NaN; with `shared`, the value of each
     * metric of that. It may be called from several threads. */
    Status (*recount)(Context *context, const Statistic *statistic, const SamplingDesign *design,
                      const int32_t *counts, double *values);
} StatisticType;

/* Metrics that are recounted together, on resamples that the first to need them draws. */
typedef struct SharedResamples {
    MetricEvaluator evaluator;
    const int32_t *copies; /* by unit: how many identical rows it stands for; NULL if 1 */
    double *replicates;    /* [metric][resample] */
    bool are_drawn;
} SharedResamples;

struct Statistic {
    const StatisticType *type;
    unsigned properties;
    Scale scale; /* of a difference, that of each side */
    TaskKind units;
    size_t count;
    size_t resamples;   /* to draw, if any are; 0 for the method's own choice */
    const void *source; /* the type's own */

    /* Of a mean. */
    MeanSample terms; /* NaN is left out; the design has the weights and clusters */
    Extremes extremes;
    const double *row_deviations; /* by split: its standard error times root n; may be NULL */

    /* Of a metric. */
    const Metric *metric;
    const Target *target;
    const Target *balanced; /* the same if it sets classes against each other, else NULL */
    const MetricEvaluator *evaluator; /* NULL for a difference */
    const double *class_sizes;        /* each class's effective rows; NULL for numbers */
    SharedResamples *shared;          /* may be NULL */
    size_t place;                     /* among the metrics of `shared` */

    /* Of a difference. The scores are finite, but for unpaired ones' gaps; NULL for a metric. */
    const double *a;
    const double *b;
    const struct ComparisonData *data;
    size_t a_model;
    size_t b_model;
};

/* `properties` are added to those of any mean. */
Statistic mean_statistic(MeanSample terms, Scale scale, unsigned properties);

/* One model's mean, of scores with one repeat. It is a proportion if all are 0 or 1. Items'
 * scores that look like grades are taken to have the usual limits of those. */
Statistic scores_statistic(const Scores *scores, size_t model);

/* The mean of a value for each split. */
Statistic splits_statistic(const double *values, size_t count, Scale scale);

/* A proportion whose summary is known from counts. On independent units, its value and effective
 * rows are enough. */
Statistic share_statistic(const SampleSummary *counts);

/* Ones and zeros on a scale that is known to go further, such as percent, are no proportion. */
bool suits_proportion(Scale scale);

/* The caller sets `evaluator` before it is computed. */
Statistic metric_statistic(const ModelPredictions *predictions, const Metric *metric);

SamplingDesign design_of_rows(const ModelPredictions *predictions);

static inline size_t resamples_or(const Statistic *statistic, size_t usual) {
    return statistic->resamples > 0 ? statistic->resamples : usual;
}

#endif
