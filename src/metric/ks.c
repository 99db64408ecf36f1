/* The Kolmogorov-Smirnov statistic of the two classes' scores: the greatest |TPR - FPR| over all
 * thresholds. O(n) on the sorted scores. Checked against SciPy's ks_2samp. */
#include "metric/roc_curve.h"

/* Where the two distributions are one, the critical value of the greatest gap is this many standard
 * errors beyond that of a single gap: 2 (1.36) - 1.96, and a little more. */
static const double MAX_SELECTION = 1;

typedef struct Cut {
    double score;
    double tied_share; /* 1 if the rows at that score are flagged, else 0 */
    Rates rates;
    double gap;
} Cut;

/* The gap is greatest at one end or the other of a score that positives have. */
static Cut cut_at(RocSegment segment) {
    const double rise = segment.through.tpr - segment.through.fpr;
    const double fall = segment.above.fpr - segment.above.tpr;
    return rise >= fall ? (Cut){segment.score, 1, segment.through, rise}
                        : (Cut){segment.score, 0, segment.above, fall};
}

static Cut widest_cut(const RocCurve *curve) {
    Cut widest = {.score = INFINITY};
    for (RocCorner at = {0}; roc_next_corner(curve, &at);) {
        const Cut cut = cut_at(at.segment);
        widest = cut.gap > widest.gap ? cut : widest;
    }
    return widest;
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    if (roc_curve_check(input->statistics, found)) {
        found->value = widest_cut(input->statistics).gap;
    }
    return ASSAY_OK;
}

/* At a maximum, a move of the threshold changes nothing to first order. */
static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const RocCurve *curve = input->statistics;
    const Cut cut = widest_cut(curve);
    const double sign = copysign(1, cut.rates.tpr - cut.rates.fpr);
    const double negative = -sign / curve->negatives.share;
    const double positive = sign / curve->positives.share;
    const CutoffInfluence rows = {.score = cut.score,
                                  .tied_share = cut.tied_share,
                                  .base = {-negative * cut.rates.fpr, -positive * cut.rates.tpr},
                                  .if_flagged = {negative, positive}};
    return cutoff_sample(context->arena, curve, rows, sample);
}

/* Newcombe's (1998) margins for the difference of the two rates. */
static RowEffects gap_margins(const RocCurve *curve, Rates rates, double z) {
    const bool rises = rates.tpr >= rates.fpr;
    return margins_joined(
        wilson_margins(rises ? rates.tpr : 1 - rates.tpr, curve->positives.size, z),
        wilson_margins(rises ? 1 - rates.fpr : rates.fpr, curve->negatives.size, z), 0);
}

/* The greatest of many gaps runs high. So the lower margin's critical value grows towards
 * Kolmogorov's with the root of the share of the curve that may hold the true greatest gap. That
 * rule is assay's own. */
static Status mover_margins(Context *context, const MetricInput *input, double z,
                            RowEffects *margins) {
    (void)context;
    const RocCurve *curve = input->statistics;
    const Cut widest = widest_cut(curve);
    *margins = gap_margins(curve, widest.rates, z);
    double first = (widest.rates.tpr + widest.rates.fpr) / 2;
    double last = first;
    for (RocCorner at = {0}; roc_next_corner(curve, &at);) {
        const Cut cut = cut_at(at.segment);
        if (cut.gap >= widest.gap - margins->fall) {
            first = fmin(first, (cut.rates.tpr + cut.rates.fpr) / 2);
            last = fmax(last, (cut.rates.tpr + cut.rates.fpr) / 2);
        }
    }
    margins->fall = gap_margins(curve, widest.rates, z + MAX_SELECTION * sqrt(last - first)).fall;
    return ASSAY_OK;
}

/* The widest cut tends to lie where a small class has no row on one side, and so shows no variance.
 */
static Coarseness coarseness(const MetricInput *input) {
    const RocCurve *curve = input->statistics;
    return (Coarseness){.row = 2 * hypot(1 / curve->positives.size, 1 / curve->negatives.size)};
}

static const Stepped stepped = {coarseness};

const MetricType ks_metric = {
    .entry = {.name = "ks",
              .summary = "the greatest gap between the true and false positive rates"},
    OF_ROC_CURVE,
    .scale.maximum = 1,
    .traits = METRIC_SHARES_STATISTICS | METRIC_IS_STEPPED,
    .value = value,
    .influence = influence,
    .mover_margins = mover_margins,
    .details = &stepped,
};
