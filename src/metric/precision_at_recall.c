/* The most precision that a threshold gives with at least a stated recall, without interpolation.
 * O(n) on the sorted scores. Checked against scikit-learn's precision_recall_curve. */
#include "metric/roc_curve.h"

static const double SHORTFALL = 1e-12; /* a recall that is this near is reached */

typedef struct Settings {
    double recall;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(NUMBER, "recall", Settings, recall), .fallback = "0.8", .minimum = 0, .maximum = 1,
     .help = "the least recall that is allowed"},
    {0},
};

static double recall_of(const MetricInput *input) {
    return ((const Settings *)input->metric->settings)->recall;
}

typedef struct Cut {
    double score; /* the least that is flagged */
    double precision;
    double recall;
    double flagged; /* a share of all rows */
} Cut;

/* Beyond a recall of 1, every row is flagged: a positive may lie below all that were seen. */
static Cut cut_at(const RocCurve *curve, double recall) {
    if (recall > 1) {
        return (Cut){-INFINITY, curve->positives.share, 1, 1};
    }
    Cut best = {0};
    const double first = roc_crossing(curve, (Rates){.tpr = 1}, recall - SHORTFALL).score;
    for (RocCorner at = roc_corners_from(curve, first); roc_next_corner(curve, &at);) {
        const Rates rates = at.segment.through;
        const double found = curve->positives.share * rates.tpr;
        const double flagged = found + curve->negatives.share * rates.fpr;
        if (found > best.precision * flagged) {
            best = (Cut){at.segment.score, found / flagged, rates.tpr, flagged};
        }
    }
    return best;
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    if (roc_curve_check(input->statistics, found)) {
        found->value = cut_at(input->statistics, recall_of(input)).precision;
    }
    return ASSAY_OK;
}

/* A flagged row moves the precision at the threshold. A positive also moves the threshold, and so
 * the precision by the curve's slope. */
static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const RocCurve *curve = input->statistics;
    const double recall = recall_of(input);
    const Cut cut = cut_at(curve, recall);
    const double span = level_margin(recall, curve->positives.size, SLOPE_SPAN);
    const double slope =
        (cut_at(curve, recall + span).precision - cut_at(curve, recall - span).precision) /
        (fmin(recall + span, 1) - fmax(recall - span, 0));
    const double pull = -slope / curve->positives.share;
    const CutoffInfluence rows = {
        .score = cut.score,
        .tied_share = 1,
        .base = {0, -pull * cut.recall},
        .if_flagged = {-cut.precision / cut.flagged, (1 - cut.precision) / cut.flagged + pull}};
    return cutoff_sample(context->arena, curve, rows, sample);
}

static double precision_at(const RocCurve *curve, Rates rates) {
    const double found = curve->positives.share * rates.tpr;
    return found / (found + curve->negatives.share * rates.fpr);
}

static bool is_tie(RocSegment segment) {
    return segment.through.tpr > segment.above.tpr && segment.through.fpr > segment.above.fpr;
}

/* What the ties on each side of the threshold do to the precision, if it may truly lie beyond them.
 */
static RowEffects find_jumps(const RocCurve *curve, double recall, double span) {
    const RocSegment last = roc_crossing(curve, (Rates){.tpr = 1}, recall - SHORTFALL);
    const RocSegment next = roc_crossing(curve, (Rates){.tpr = 1}, last.through.tpr);
    const double precision = precision_at(curve, last.through);
    const bool may_rise = is_tie(last) && last.above.tpr > 0 && last.above.tpr >= recall - span;
    const bool may_fall = is_tie(next) && last.through.tpr < recall + span;
    return (RowEffects){may_fall ? fmax(precision - precision_at(curve, next.through), 0) : 0,
                        may_rise ? fmax(precision_at(curve, last.above) - precision, 0) : 0};
}

/* The precision's error at the threshold and the threshold's own both grow with the true positives,
 * which gives them a correlation of sqrt((1 - precision) (1 - recall)). */
static Status mover_margins(Context *context, const MetricInput *input, double z,
                            RowEffects *margins) {
    (void)context;
    const RocCurve *curve = input->statistics;
    const double recall = recall_of(input);
    const Cut cut = cut_at(curve, recall);
    const double span = level_margin(recall, curve->positives.size, z);
    const RowEffects own =
        wilson_margins(cut.precision, cut.flagged * roc_curve_size(curve, cut.precision), z);
    const RowEffects moved = margins_between(cut.precision, cut_at(curve, recall - span).precision,
                                             cut_at(curve, recall + span).precision);
    const double correlation = sqrt((1 - cut.precision) * (1 - cut.recall));
    *margins = margins_with_jumps(margins_joined(own, moved, correlation), own,
                                  find_jumps(curve, recall, span));
    return ASSAY_OK;
}

static Coarseness coarseness(const MetricInput *input) {
    const RocCurve *curve = input->statistics;
    const double recall = recall_of(input);
    const RowEffects jumps =
        find_jumps(curve, recall, level_margin(recall, curve->positives.size, SLOPE_SPAN));
    return (Coarseness){.jump = fmax(jumps.fall, jumps.rise)};
}

static const Stepped stepped = {coarseness};

const MetricType precision_at_recall_metric = {
    .entry = {"precision_at_recall", "the most precision that keeps a recall", parameters,
              sizeof(Settings)},
    OF_ROC_CURVE,
    .scale = {.is_fraction = true, .maximum = 1},
    .traits = METRIC_SHARES_STATISTICS | METRIC_IS_STEPPED,
    .value = value,
    .influence = influence,
    .mover_margins = mover_margins,
    .details = &stepped,
};
