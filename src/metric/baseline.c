/* Summing up a target, for the scores of constant predictions. */
#include "metric/baseline.h"

#include "metric/class_sizes.h"

#include <math.h>

static Status describe_classes(Arena *arena, const ModelPredictions *predictions,
                               Baseline *baseline) {
    const double *shares = NULL;
    TRY(class_shares(arena, predictions, &shares));
    size_t largest = 0;
    for (size_t label = 0; label < predictions->actual.class_count; label++) {
        const double share = shares[label];
        largest = share > shares[largest] ? label : largest;
        if (share > 0) {
            baseline->class_count++;
            baseline->entropy -= share * log(share);
            baseline->impurity += share * (1 - share);
        }
    }
    baseline->majority_class = predictions->actual.class_names[largest];
    baseline->declared_classes = predictions->actual.class_count;
    baseline->majority_share = shares[largest];
    return ASSAY_OK;
}

static Status describe_values(Context *context, const ModelPredictions *predictions,
                              Baseline *baseline) {
    const double *values = predictions->actual.values;
    const ColumnSummary *summary =
        summary_for(predictions->actual.summary, values, predictions->count);
    if (predictions->weights == NULL && summary != NULL && !isnan(summary->deviation)) {
        baseline->deviation = summary->deviation;
        return ASSAY_OK;
    }
    const MeanSample sample = {
        .values = values, .count = predictions->count, .weights = predictions->weights};
    SampleSums sums;
    TRY(sample_sums(context, &sample, &sums));
    if (predictions->weights == NULL && sums.reason == NULL) {
        baseline->deviation = sums.unit * sqrt(sums.squared_residuals / sums.weight);
        return ASSAY_OK;
    }
    const double mean = sums.mean / sums.unit;
    double squares = 0;
    for (size_t row = 0; row < predictions->count; row++) {
        const double weight = weight_at(predictions->weights, row) * sums.lighten;
        const double distance = values[row] / sums.unit - mean;
        squares += weight > 0 ? weight * distance * distance : 0;
    }
    baseline->deviation = sums.unit * sqrt(squares / sums.weight);
    return ASSAY_OK;
}

Status baseline_of(Context *context, const Target *target, const double *weights, size_t count,
                   const Baseline **baseline) {
    const ModelPredictions predictions = {.count = count, .actual = *target, .weights = weights};
    Baseline *found = NULL;
    NEW(context->arena, found, 1);
    *baseline = found;
    switch (target->kind) {
    case TARGET_CLASSES:
        return describe_classes(context->arena, &predictions, found);
    case TARGET_LABELS:
    case TARGET_RANKINGS:
    case TARGET_TIMES:
        return ASSAY_OK; /* their metrics have no baseline */
    case TARGET_NUMBERS:
        break;
    }
    return describe_values(context, &predictions, found);
}

double metric_baseline(const Metric *metric, const Baseline *baseline) {
    return metric->type->baseline != NULL ? metric->type->baseline(metric, baseline) : (double)NAN;
}
