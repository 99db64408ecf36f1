/* The most recall that a threshold gives with at most a stated false positive rate, without
 * interpolation. O(log n) on the sorted scores. Checked against scikit-learn's roc_curve. */
#include "metric/roc_curve.h"

static const double BEFORE = 1e-12; /* a rate that is this much less lies in the segment before */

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

/* Of the recall in the false positive rate, over the rates at which the threshold may truly lie. */
static double slope_at(const RocCurve *curve, double fpr) {
    const double span = level_margin(fpr, curve->negatives.size, SLOPE_SPAN);
    return (cut_at(curve, fpr + span).above.tpr - cut_at(curve, fpr - span).above.tpr) /
           (fmin(fpr + span, 1) - fmax(fpr - span, 0));
}

/* A positive moves the recall at the threshold. A negative moves the threshold, and so the recall
 * by the curve's slope (Hsieh and Turnbull 1996). */
static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const RocCurve *curve = input->statistics;
    const double fpr = fpr_of(input);
    const RocSegment cut = cut_at(curve, fpr);
    const double negative = -slope_at(curve, fpr) / curve->negatives.share;
    const double positive = 1 / curve->positives.share;
    const CutoffInfluence rows = {.score = cut.score,
                                  .base = {-negative * cut.above.fpr, -positive * cut.above.tpr},
                                  .if_flagged = {negative, positive}};
    return cutoff_sample(context->arena, curve, rows, sample);
}

/* The recall of the ties on each side of the threshold, if it may truly lie beyond them. Only a tie
 * of positives with negatives is a segment that has both. */
static RowEffects find_jumps(const RocCurve *curve, double fpr, double span) {
    const RocSegment next = cut_at(curve, fpr);
    const RocSegment last = cut_at(curve, next.above.fpr - BEFORE);
    return (RowEffects){next.above.fpr > fpr - span ? last.through.tpr - last.above.tpr : 0,
                        next.through.fpr <= fpr + span ? next.through.tpr - next.above.tpr : 0};
}

/* The positives give the recall's error at the threshold, and the negatives the threshold's. */
static Status mover_margins(Context *context, const MetricInput *input, double z,
                            RowEffects *margins) {
    (void)context;
    const RocCurve *curve = input->statistics;
    const double fpr = fpr_of(input);
    const double recall = cut_at(curve, fpr).above.tpr;
    const double span = level_margin(fpr, curve->negatives.size, z);
    const RowEffects own = wilson_margins(recall, curve->positives.size, z);
    const RowEffects moved = margins_between(recall, cut_at(curve, fpr - span).above.tpr,
                                             cut_at(curve, fpr + span).above.tpr);
    *margins = margins_with_jumps(margins_joined(own, moved, 0), own, find_jumps(curve, fpr, span));
    return ASSAY_OK;
}

static Coarseness coarseness(const MetricInput *input) {
    const RocCurve *curve = input->statistics;
    const double fpr = fpr_of(input);
    const RowEffects jumps =
        find_jumps(curve, fpr, level_margin(fpr, curve->negatives.size, SLOPE_SPAN));
    return (Coarseness){
        hypot(1 / curve->positives.size, slope_at(curve, fpr) / curve->negatives.size),
        fmax(jumps.fall, jumps.rise)};
}

static const Stepped stepped = {coarseness};

const MetricType recall_at_fpr_metric = {
    .entry = {"recall_at_fpr", "the most recall within a false positive rate", parameters,
              sizeof(Settings)},
    OF_ROC_CURVE,
    .scale = {.is_fraction = true, .maximum = 1},
    .traits = METRIC_SHARES_STATISTICS | METRIC_IS_STEPPED,
    .value = value,
    .influence = influence,
    .mover_margins = mover_margins,
    .details = &stepped,
};
