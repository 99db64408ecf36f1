/* The steps that intervals share. */
#include "infer/interval/intervals.h"

#include <math.h>

/* Where the simulations found coverage to fall short. */
static const double FEW_VALUES = 50;
static const double OVERWHELMING_SKEW = 0.8;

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

unsigned skew_caution(SampleSummary summary, double marked) {
    const double limit = summary.effective_count < FEW_VALUES ? marked : OVERWHELMING_SKEW;
    return summary.standard_error > 0 && fabs(summary.skewness) > limit ? CAUTION_SKEW : 0;
}
