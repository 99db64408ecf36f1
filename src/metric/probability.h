/* A model's probabilities, whether it gives one for each class or only the positive class's. */
#ifndef ASSAY_METRIC_PROBABILITY_H
#define ASSAY_METRIC_PROBABILITY_H

#include "metric/metric.h"

/* Of two classes, the one that a lone score is for. */
static inline int32_t scored_class(const Target *target) {
    return target->positive >= 0 ? target->positive : 1;
}

static inline double probability_of(const ModelPredictions *predictions, size_t row,
                                    int32_t label) {
    const ModelOutputs *model = &predictions->model;
    if (model->probabilities != NULL) {
        return model->probabilities[row * predictions->actual.class_count + (size_t)label];
    }
    if (model->float_probabilities != NULL) {
        return model->float_probabilities[row * predictions->actual.class_count + (size_t)label];
    }
    /* The score, or 1 less it, without a branch. */
    return __builtin_fabs((label != scored_class(&predictions->actual)) - model->scores[row]);
}

/* Whether a metric of scores is a mean over classes. Two classes have one AUC, whichever is
 * positive, but an average precision each. */
static inline bool ranks_each_class(const ModelPredictions *predictions, const Metric *metric) {
    return predictions->actual.class_count != 2 ||
           (metric->type->averaging == AVERAGE_BINARY &&
            !has_positive_class(&predictions->actual) && predictions->model.probabilities != NULL);
}

#endif
