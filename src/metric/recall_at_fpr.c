/* The most recall that a threshold gives with at most a stated false positive rate, without
 * interpolation. O(log n) on the sorted scores. Checked against scikit-learn's roc_curve. */
#include "metric/roc_curve.h"

typedef struct Settings {
    double fpr;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(NUMBER, "fpr", Settings, fpr), .fallback = "0.1", .minimum = 0, .maximum = 1,
     .exclusive = true, .help = "the greatest false positive rate that is allowed"},
    {0},
};

static double fpr_of(const MetricInput *input) {
    return ((const Settings *)input->metric->settings)->fpr;
}

static RocSegment cut_at(const RocCurve *curve, double fpr) {
    return roc_crossing(curve, (Rates){.fpr = 1}, fpr);
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    if (roc_curve_check(input->statistics, found)) {
        found->value = cut_at(input->statistics, fpr_of(input)).above.tpr;
    }
    return ASSAY_OK;
}

/* A positive moves the recall at the threshold. A negative moves the threshold, and so the recall
 * by the curve's slope (Hsieh and Turnbull 1996). */
static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const RocCurve *curve = input->statistics;
    const double fpr = fpr_of(input);
    const RocSegment cut = cut_at(curve, fpr);
    const double span = level_margin(fpr, curve->negatives.size, SLOPE_SPAN);
    const double slope =
        (cut_at(curve, fpr + span).above.tpr - cut_at(curve, fpr - span).above.tpr) /
        (fmin(fpr + span, 1) - fmax(fpr - span, 0));
    const double negative = -slope / curve->negatives.share;
    const double positive = 1 / curve->positives.share;
    const CutoffInfluence rows = {.score = cut.score,
                                  .base = {-negative * cut.above.fpr, -positive * cut.above.tpr},
                                  .if_flagged = {negative, positive}};
    return cutoff_sample(context->arena, curve, rows, sample);
}

/* The positives give the recall's error at the threshold, and the negatives the threshold's. */
static Status mover_margins(Context *context, const MetricInput *input, double z,
                            RowEffects *margins) {
    (void)context;
    const RocCurve *curve = input->statistics;
    const double fpr = fpr_of(input);
    const double recall = cut_at(curve, fpr).above.tpr;
    const double span = level_margin(fpr, curve->negatives.size, z);
    *margins = margins_joined(wilson_margins(recall, curve->positives.size, z),
                              margins_between(recall, cut_at(curve, fpr - span).above.tpr,
                                              cut_at(curve, fpr + span).above.tpr),
                              0);
    return ASSAY_OK;
}

const MetricType recall_at_fpr_metric = {
    .entry = {"recall_at_fpr", "the most recall within a false positive rate", parameters,
              sizeof(Settings)},
    OF_ROC_CURVE,
    .scale = {.is_fraction = true, .maximum = 1},
    .traits = METRIC_SHARES_STATISTICS | METRIC_IS_STEPPED,
    .value = value,
    .influence = influence,
    .mover_margins = mover_margins,
};
