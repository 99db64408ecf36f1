/* Lift: the share of positives among the highest-scoring rows, over their share among all. A row or
 * a tie that the cut falls in counts in part. O(log n) on the sorted scores. */
#include "metric/roc_curve.h"

typedef struct Settings {
    double top;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(NUMBER, "top", Settings, top), .fallback = "0.1", .minimum = 0, .maximum = 1,
     .exclusive = true, .help = "the share of the rows that is flagged"},
    {0},
};

static double top_of(const Metric *metric) {
    return ((const Settings *)metric->settings)->top;
}

typedef struct Cut {
    double score;
    double tied_share; /* of the rows at that score, which is flagged */
    double recall;
} Cut;

static Cut cut_at(const RocCurve *curve, double top) {
    const Rates mixture = {curve->positives.share, curve->negatives.share};
    const RocSegment at = roc_crossing(curve, mixture, top);
    const double above = mixture.tpr * at.above.tpr + mixture.fpr * at.above.fpr;
    const double through = mixture.tpr * at.through.tpr + mixture.fpr * at.through.fpr;
    const double share = through > above ? fmax(top - above, 0) / (through - above) : 0;
    return (Cut){at.score, share, at.above.tpr + share * (at.through.tpr - at.above.tpr)};
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    if (roc_curve_check(input->statistics, found)) {
        found->value =
            cut_at(input->statistics, top_of(input->metric)).recall / top_of(input->metric);
    }
    return ASSAY_OK;
}

/* The shares of the rows between which the cut may truly lie, kept clear of 0 and 1. */
static void find_tops(const RocCurve *curve, double top, double z, double tops[2]) {
    const double span = level_margin(top, roc_curve_size(curve, curve->negatives.share), z);
    tops[0] = fmax(top - span, top / 4);
    tops[1] = fmin(top + span, 1 - (1 - top) / 4);
}

/* A positive moves the recall at the cut. Any flagged row pushes out one at the cut, which costs
 * the gain curve's slope. */
static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const RocCurve *curve = input->statistics;
    const double top = top_of(input->metric);
    const Cut cut = cut_at(curve, top);
    double tops[2];
    find_tops(curve, top, SLOPE_SPAN, tops);
    const double cost =
        (cut_at(curve, tops[1]).recall - cut_at(curve, tops[0]).recall) / (tops[1] - tops[0]);
    const double gain = 1 / (curve->positives.share * top);
    const CutoffInfluence rows = {.score = cut.score,
                                  .tied_share = cut.tied_share,
                                  .base = {cost, cost - gain * cut.recall},
                                  .if_flagged = {-cost / top, gain - cost / top}};
    return cutoff_sample(context->arena, curve, rows, sample);
}

/* The shares of positives above a cut and below it. */
typedef struct Shares {
    double above;
    double below;
} Shares;

static Shares shares_at(const RocCurve *curve, double top) {
    const double recall = cut_at(curve, top).recall;
    return (Shares){fmin(curve->positives.share * recall / top, 1),
                    fmin(curve->positives.share * (1 - recall) / (1 - top), 1)};
}

static double lift_of(double top, double above, double below) {
    return above / (top * above + (1 - top) * below);
}

/* Those two shares and the place of the cut have independent errors. */
static Status mover_margins(Context *context, const MetricInput *input, double z,
                            RowEffects *margins) {
    (void)context;
    const RocCurve *curve = input->statistics;
    const double top = top_of(input->metric);
    const double above = shares_at(curve, top).above;
    const double below = shares_at(curve, top).below;
    const double lift = lift_of(top, above, below);
    const double flagged = top * roc_curve_size(curve, above);
    const double rest = (1 - top) * roc_curve_size(curve, below);
    double tops[2];
    find_tops(curve, top, z, tops);
    *margins =
        margins_joined(margins_between(lift, lift_of(top, wilson_end(above, flagged, -z), below),
                                       lift_of(top, wilson_end(above, flagged, z), below)),
                       margins_between(lift, lift_of(top, above, wilson_end(below, rest, -z)),
                                       lift_of(top, above, wilson_end(below, rest, z))),
                       0);
    const Shares fewer = shares_at(curve, tops[0]);
    const Shares more = shares_at(curve, tops[1]);
    *margins = margins_joined(*margins,
                              margins_between(lift, lift_of(top, fewer.above, fewer.below),
                                              lift_of(top, more.above, more.below)),
                              0);
    return ASSAY_OK;
}

static void narrow_scale(const Metric *metric, const Target *target, Scale *scale) {
    (void)target;
    scale->maximum = 1 / top_of(metric);
}

/* Since a tie counts in part, there are no jumps. */
static Coarseness coarseness(const MetricInput *input) {
    const RocCurve *curve = input->statistics;
    return (Coarseness){.row = 1 / (curve->positives.size * top_of(input->metric))};
}

static const Stepped stepped = {coarseness};

const MetricType lift_metric = {
    .entry = {"lift", "how many times as common positives are among the top scores", parameters,
              sizeof(Settings)},
    OF_ROC_CURVE,
    .scale.maximum = INFINITY,
    .traits = METRIC_SHARES_STATISTICS | METRIC_IS_STEPPED,
    .value = value,
    .influence = influence,
    .mover_margins = mover_margins,
    .narrow_scale = narrow_scale,
    .details = &stepped,
};
