/* The paired or Welch t test for skewed scores, which is assay's own. A sample that has missed the
 * long tail has both its mean and its spread wrong, so on that side the critical value q becomes
 * q (1 + q |g|), where g is the skewness of the mean. Clusters get CR2. O(n). */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include <math.h>

Status difference_skewness(Context *context, const Statistic *pair, const SamplingDesign *design,
                           double *skewness) {
    const VarianceEstimator estimator =
        design->clusters != NULL ? VARIANCE_CR2 : VARIANCE_WITH_SHAPE;
    SampleSummary summary;
    if (pair->properties & IS_UNPAIRED) {
        TRY(pair->type->summarise(context, pair, design, estimator, &summary));
        *skewness = summary.skewness;
        return ASSAY_OK;
    }
    Differences differences;
    TRY(differences_of(context, pair, &differences));
    TRY(summarise_sample(context, design_sample(design, differences.values, pair->count), estimator,
                         NULL, &summary));
    *skewness = differences.deviation > 0 ? summary.skewness : 0;
    return ASSAY_OK;
}

static Status compute_skew_adjusted_t(Context *context, const Statistic *pair,
                                      const SamplingDesign *design, Inference *result) {
    SampleSummary summary;
    TRY(pair->type->summarise(context, pair, design,
                              design->clusters != NULL ? VARIANCE_CR2 : VARIANCE_SANDWICH,
                              &summary));
    student_conclude(summary, pair->scale, context->level, result);
    if (!(result->standard_error > 0)) {
        return ASSAY_OK;
    }
    double skewness;
    TRY(difference_skewness(context, pair, design, &skewness));
    Estimate *difference = &result->estimate;
    const double critical = critical_value(context->level, result->df);
    result->standard_error *= 1 + critical * fabs(skewness); /* what is missed is on that side */
    const double half_width = result->standard_error * critical;
    const double widest = pair->scale.maximum - pair->scale.minimum;
    difference->method = "skew-adjusted-t";
    if (skewness > 0) {
        difference->high = fmin(difference->value + half_width, widest);
    } else {
        difference->low = fmax(difference->value - half_width, -widest);
    }
    if (skewness * result->statistic < 0) { /* the q whose stretched value is the t statistic */
        result->statistic *= 2 / (1 + sqrt(1 - 4 * skewness * result->statistic));
        result->p = 2 * student_upper(fabs(result->statistic), result->df);
    }
    return ASSAY_OK;
}

const Method skew_adjusted_t_test = {
    .entry =
        {.name = "skew-adjusted-t",
         .summary =
             "the paired or Welch t test, allowing for a long tail; the default for items' scores"},
    .title = "skew-adjusted t test",
    .abilities = FOR_ITEMS | FOR_DATASETS | FOR_CLUSTERS | ALSO_UNPAIRED,
    .applies = applies_as_able,
    .compute = compute_skew_adjusted_t,
};
