/* The steps that intervals share. */
#include "infer/interval/intervals.h"

#include <math.h>

Status begin_interval(Context *context, const Statistic *statistic, const SamplingDesign *design,
                      VarianceEstimator estimator, SampleSummary *summary, Inference *result) {
    TRY(statistic->type->summarise(context, statistic, design, estimator, summary));
    const Method *method = result->method;
    const char *name = design->clusters != NULL && method->clustered_name != NULL
                           ? method->clustered_name
                           : method->entry.name;
    result->caveat = summary->caveat;
    result->estimate = estimate_without_bounds(summary->value, name, summary->reason);
    if (summary->reason == NULL && summary->standard_error == 0 && estimator != VARIANCE_NONE &&
        !(statistic->properties & IS_METRIC)) {
        result->estimate = interval_without_spread(summary->value, summary->effective_count,
                                                   statistic->scale, context->level, name);
    }
    return ASSAY_OK;
}

void set_bounds(double low, double high, Scale scale, Inference *result) {
    result->estimate =
        estimate_within(result->estimate.value, low, high, scale, result->estimate.method);
}

void set_stepped_bounds(const Statistic *statistic, SampleSummary summary, double level,
                        Inference *result) {
    const double value = summary.value;
    const double half_width = critical_value(level, summary.df) * summary.standard_error;
    if (statistic->properties & IS_INFLATED) {
        set_bounds(value - half_width - summary.inflation * summary.standard_error,
                   value + half_width, statistic->scale, result);
    } else {
        result->estimate = stepped_interval(value, half_width, summary.skewness, statistic->scale,
                                            result->estimate.method);
    }
}

Misfit applies_to_auc(const Method *method, const Statistic *statistic,
                      const SamplingDesign *design) {
    return statistic->properties & IS_AUC ? design_misfit(method, statistic, design)
                                          : MISFIT_NEEDS_AUC;
}

void allow_for_unseen(const Statistic *mean, double count, double level, Inference *result) {
    const Extremes extremes = mean->extremes;
    const Estimate found = result->estimate;
    const double share = -expm1(log((1 - level) / 2) / count);
    const double low = (1 - share) * found.value + share * extremes.least;
    const double high = (1 - share) * found.value + share * extremes.greatest;
    if (found.reason == NULL || extremes.are_limits) {
        set_bounds(isfinite(low) ? fmin(low, found.low) : found.low,
                   isfinite(high) ? fmax(high, found.high) : found.high, mean->scale, result);
    }
}
