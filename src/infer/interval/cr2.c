/* The interval from CR2's standard error, on a scale where it keeps its coverage near a limit. */
#include "infer/interval/intervals.h"

#include <math.h>

/* Kish's count, where simulation found coverage to fall short; a little under, for rounding. */
static const double FEW_EFFECTIVE_CLUSTERS = 9.99;

static Misfit applies_to_clusters(const Method *method, const Statistic *statistic,
                                  const SamplingDesign *design) {
    if (design->clusters == NULL) {
        return MISFIT_NEEDS_CLUSTERS;
    }
    return statistic->properties & HAS_CLUSTER_TOTALS ? design_misfit(method, statistic, design)
                                                      : MISFIT_NEEDS_INFLUENCE;
}

/* Korn and Graubard (1998): Wilson's interval on p (1 - p) / se^2 * (z / t(df))^2 trials. Clusters
 * never make a share surer than independent rows would. */
static Estimate korn_graubard(SampleSummary summary, double level) {
    const double share = fmin(fmax(summary.value, 0), 1);
    const double variance = summary.standard_error * summary.standard_error;
    const double trials =
        fmin(share * (1 - share) / variance, summary.effective_rows) *
        pow(critical_value(level, INFINITY) / critical_value(level, summary.df), 2);
    return wilson_interval(share * trials, trials, level);
}

static Status compute_cr2(Context *context, const Statistic *statistic,
                          const SamplingDesign *design, Inference *result) {
    Statistic bounded = *statistic;
    bounded.scale = statistic->properties & IS_PROPORTION ? SHARE_SCALE : statistic->scale;
    SampleSummary summary;
    TRY(begin_interval(context, &bounded, design, VARIANCE_CR2, &summary, result));
    if (!needs_bounds(result)) {
        return ASSAY_OK;
    }
    if (statistic->properties & IS_PROPORTION) {
        const Estimate share = korn_graubard(summary, context->level);
        set_bounds(share.low, share.high, bounded.scale, result);
        return ASSAY_OK;
    }
    set_stepped_bounds(statistic, summary, context->level, result);
    /* Losses have a long tail, which a few clusters are apt to miss. */
    const bool is_loss = (statistic->properties & IS_MEAN) &&
                         isfinite(bounded.scale.minimum) != isfinite(bounded.scale.maximum);
    if (is_loss && summary.effective_count < FEW_EFFECTIVE_CLUSTERS) {
        result->cautions |= CAUTION_FEW_CLUSTERS;
    }
    return ASSAY_OK;
}

const Method cr2_interval = {
    .entry = {.name = "cr2",
              .summary = "allows for few and uneven clusters; the default for clustered rows"},
    .title = "the bias-reduced cluster-robust method (CR2)",
    .abilities = FOR_INDEPENDENT | FOR_CLUSTERS | FOR_SMALL_SAMPLES | TAKES_MEAN,
    .applies = applies_to_clusters,
    .compute = compute_cr2,
};
