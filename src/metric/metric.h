/* Metrics: what each needs, its range and direction, and its value on a test set. */
#ifndef ASSAY_METRIC_METRIC_H
#define ASSAY_METRIC_METRIC_H

#include "base/catalog.h"
#include "data/predictions.h"
#include "data/scores.h"

/* One model on one test set. */
typedef struct ModelPredictions {
    size_t count;
    Target actual;
    ModelOutputs model;
    const double *weights;  /* may be NULL */
    const Column *clusters; /* may be NULL */
} ModelPredictions;

ModelPredictions model_predictions(const Predictions *predictions, size_t model);

static inline bool has_positive_class(const Target *target) {
    return target->class_count == 2 && target->positive >= 0;
}

static inline bool predicts_classes(const ModelPredictions *predictions) {
    return predictions->model.classes != NULL || predictions->model.has_threshold;
}

static inline int32_t predicted_class(const ModelPredictions *predictions, size_t row) {
    const ModelOutputs *model = &predictions->model;
    return model->classes != NULL
               ? model->classes[row]
               : (model->scores[row] < model->threshold) ^ predictions->actual.positive;
}

typedef enum MetricNeed {
    NEEDS_CLASSES,
    NEEDS_SCORES,
    NEEDS_PROBABILITIES,
    NEEDS_VALUES
} MetricNeed;

typedef struct Family Family;
typedef struct Metric Metric;

struct Metric {
    Entry entry;
    MetricNeed need;
    bool needs_costs;
    bool lower_is_better;
    bool is_fraction;       /* text shows it as a percentage */
    bool is_in_target_unit; /* or its square, or the unit of the costs: not a pure number */
    bool is_variant;        /* it restates or re-averages another, so a short table may omit it */
    bool is_of_positive;    /* the positive class's where there is one, else a mean over classes */
    bool is_for_many_classes; /* shown unasked only where there is no positive class */
    bool is_mean_of_classes;  /* of many, each counts alike however rare */
    bool is_auc;
    bool is_inflated_by_noise; /* even a perfect model scores above 0, which misleads a bootstrap */
    bool is_root_mean_square;
    const Metric *root; /* the metric of its family that this is the square of; may be NULL */
    double minimum;     /* may be infinite */
    double maximum;

    /* Either the metric is the weighted mean of a value for each row (or their root mean square),
     * or its family works it out from a digest of the rows. */
    void (*row_values)(const ModelPredictions *predictions, size_t first, size_t count,
                       double *values);
    const Family *family;
    int formula; /* which of its family's */

    Status (*no_information)(Context *context, const ModelPredictions *predictions,
                             const Metric *metric, double *value);
    void (*add_notes)(Context *context, const ModelPredictions *predictions); /* may be NULL */
};

extern const Catalog metric_catalog;

typedef struct MetricList {
    const Metric **items;
    size_t count;
} MetricList;

Scale metric_scale(const Metric *metric);
Problem metric_problem(const Metric *metric);

/* The scale on this target, which may be tighter: brier for two classes, cost under a matrix. */
Scale metric_scale_on(const Metric *metric, const Target *target);

/* If it does not, `*why` is a static phrase to follow the metric's name, with the cure: "needs
 * predicted classes; give --threshold". `why` may be NULL. */
bool metric_applies(const Metric *metric, const ModelPredictions *predictions, const char **why);

/* Bad input unless it applies. The calls below make this check themselves. */
MUST_USE Status metric_check(Context *context, const Metric *metric,
                             const ModelPredictions *predictions);

/* All that apply, in the catalog's order, less the averages over classes where there is a positive
 * class. */
MUST_USE Status metrics_applicable(Context *context, const ModelPredictions *predictions,
                                   MetricList *metrics);

/* A sentence on how the listed metrics treat the classes: whose precision it is, or how it is
 * averaged. NULL if there is nothing to say. */
MUST_USE Status metrics_class_sentence(Context *context, const Target *target, MetricList metrics,
                                       const char **sentence);

/* Looks up the names given to --metric. Metrics of different problems are refused. */
MUST_USE Status metrics_parse(Context *context, const TextList *names, MetricList *metrics);

/* The value of each metric, without an interval. An undefined one is NaN, with a static reason. */
MUST_USE Status metrics_measure(Context *context, const ModelPredictions *predictions,
                                MetricList metrics, Estimate *values);

/* Where the metric is the weighted mean of a value for each row, points `*values` at those, in the
 * context's arena. Otherwise sets it to NULL. */
MUST_USE Status metric_row_values(Context *context, const ModelPredictions *predictions,
                                  const Metric *metric, const double **values);

/* The value expected if predictions were paired with rows at random: Efron and Tibshirani's
 * no-information rate. */
MUST_USE Status metric_no_information(Context *context, const ModelPredictions *predictions,
                                      const Metric *metric, double *value);

#endif
