/* Measuring metrics on one split after another. */
#include "infer/split_values.h"

#include <math.h>

Status split_values_open(Arena *arena, size_t metric_count, size_t split_count,
                         SplitValues *splits) {
    const size_t count = metric_count * split_count;
    splits->split_count = split_count;
    NEW_UNSET(arena, splits->values, count);
    NEW_UNSET(arena, splits->row_deviations, count);
    NEW(arena, splits->reasons, count);
    for (size_t i = 0; i < count; i++) {
        splits->values[i] = splits->row_deviations[i] = NAN;
    }
    return ASSAY_OK;
}

/* The mean, or root mean, of an error that is never negative. */
static bool is_mean_error(const Metric *metric) {
    return metric_target_kind(metric) == TARGET_NUMBERS && metric_has_row_losses(metric);
}

static Status row_deviation(Context *context, const ModelPredictions *predictions,
                            const Metric *metric, double *deviation) {
    MeanSample sample;
    SampleSummary mean;
    double unit = 1;
    TRY(metric_terms(context, predictions, metric, &sample, &unit));
    TRY(summarise_sample(context, sample, VARIANCE_SANDWICH, NULL, &mean));
    *deviation = metric_error_of_mean(metric, unit, mean.value,
                                      mean.standard_error * sqrt((double)predictions->count));
    return ASSAY_OK;
}

Status split_values_measure(Context *context, const ModelPredictions *predictions,
                            MetricList metrics, size_t split, SplitValues splits) {
    Estimate *measured = NULL;
    NEW(context->arena, measured, metrics.count);
    TRY(metrics_measure(context, predictions, metrics, measured));
    for (size_t metric = 0; metric < metrics.count; metric++) {
        const size_t place = metric * splits.split_count + split;
        splits.values[place] = measured[metric].value;
        splits.reasons[place] = measured[metric].reason;
        if (is_mean_error(metrics.items[metric])) {
            TRY(row_deviation(context, predictions, metrics.items[metric],
                              &splits.row_deviations[place]));
        }
    }
    return ASSAY_OK;
}

Statistic split_values_mean(SplitValues splits, size_t place, const Metric *metric, Scale scale) {
    const size_t first = place * splits.split_count;
    Statistic mean = splits_statistic(splits.values + first, splits.split_count, scale);
    mean.row_deviations = is_mean_error(metric) ? splits.row_deviations + first : NULL;
    mean.properties |= metric->type->traits & METRIC_IS_AUC ? IS_AUC : 0;
    return mean;
}
