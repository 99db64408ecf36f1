/* An evaluator holds some metrics ready on one test set: for their values, for each row's influence
 * on them, and for their values under other row counts. Metrics of one family share a digest. */
#ifndef ASSAY_METRIC_EVALUATOR_H
#define ASSAY_METRIC_EVALUATOR_H

#include "metric/metric.h"
#include "metric/weighted.h"

/* Its texts are static. */
typedef struct Measurement {
    double value;
    const char *reason;      /* why `value` is NaN, else NULL */
    const char *caveat;      /* a note on classes that a mean left out; may be NULL */
    const char *no_interval; /* why the rows cannot show its spread; may be NULL */
    double variance;         /* NaN where it is to come from the influence values */
    double inflation;        /* how many standard errors noise alone may have added */
    const double *influence; /* FOR_ANALYSIS, where it comes at little extra cost; else NULL */
} Measurement;

/* Each allows what those before it do. */
typedef enum EvaluatorUse { FOR_VALUES, FOR_ANALYSIS, FOR_RESAMPLING } EvaluatorUse;

typedef struct DigestRequest {
    const ModelPredictions *predictions; /* outlives the digest */
    EvaluatorUse use;
    const void *earlier;   /* in a recount, the digest of the rows as they were; else NULL */
    const int32_t *counts; /* in a recount; the outcomes' weights already include them */
    MetricList metrics;    /* all that will be measured, of any family */
} DigestRequest;

/* Everything is allocated in the context's arena. */
struct Family {
    Status (*digest)(Context *context, const DigestRequest *request, const void **digest);

    /* `found` comes with a NaN value and variance. */
    Status (*measure)(Context *context, const void *digest, const Metric *metric,
                      Measurement *found);

    /* Gives `sample` its values, or the means to make them. */
    Status (*influence)(Context *context, const void *digest, const Metric *metric,
                        MeanSample *sample);

    /* A faster way than recounting to resample within classes; may be NULL. */
    Status (*stratified_replicates)(Context *context, const void *digest, const Metric *metric,
                                    size_t count, double *replicates);
};

enum { MAX_FAMILIES = 4 };

typedef struct MetricEvaluator {
    const ModelPredictions *predictions; /* borrowed */
    MetricList metrics;                  /* borrowed */
    bool has_weight;
    const Family *families[MAX_FAMILIES];
    const void *digests[MAX_FAMILIES];
} MetricEvaluator;

/* Refuses a metric that does not apply. Recounts, and the influence values of a metric whose
 * Measurement has a variance, need FOR_RESAMPLING. */
MUST_USE Status evaluator_open(Context *context, const ModelPredictions *predictions,
                               MetricList metrics, EvaluatorUse use, MetricEvaluator *evaluator);

/* NULL for a metric without a family. */
const void *evaluator_digest(const MetricEvaluator *evaluator, const Metric *metric);

MUST_USE Status evaluator_measure(Context *context, const MetricEvaluator *evaluator,
                                  const Metric *metric, Measurement *found);

/* Each row's influence: up to a constant, the total weight times the metric's derivative in the
 * row's weight. The standard error of their mean, with any weights and clusters, is the metric's.
 * The metric must be defined on these rows. */
MUST_USE Status evaluator_influence(Context *context, const MetricEvaluator *evaluator,
                                    const Metric *metric, MeanSample *sample);

/* The evaluator's metrics if each row occurred counts[row] times; NaN where undefined. Threads may
 * share an evaluator. */
MUST_USE Status evaluator_recount(Context *context, const MetricEvaluator *evaluator,
                                  const int32_t *counts, double *values);

void measurement_add_notes(Context *context, const ModelPredictions *predictions,
                           const Metric *metric, Measurement found);

/* The rows' weights and clusters, without values. */
MeanSample sample_of_rows(const ModelPredictions *predictions);

/* A metric with row values is the mean of this sample, or for a root mean square, `*unit` times the
 * root of that mean. The unit keeps squares from overflowing. */
MUST_USE Status metric_terms(Context *context, const ModelPredictions *predictions,
                             const Metric *metric, MeanSample *sample, double *unit);

#endif
