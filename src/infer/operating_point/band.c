/* The pointwise band of an ROC curve. */
#include "infer/bounds.h"
#include "infer/operating_point.h"
#include <math.h>

/* The top of the curve at an fpr. Across tied scores it runs straight. */
static double tpr_at(const PointList *points, double fpr) {
    const RocPoint *before = points->items;
    for (size_t count = points->count; count > 1; count -= count / 2) {
        before += before[count / 2].rates.fpr <= fpr ? count / 2 : 0;
    }
    if (before + 1 == points->items + points->count) {
        return before->rates.tpr;
    }
    const Rates from = before[0].rates;
    const Rates to = before[1].rates;
    return from.tpr + (to.tpr - from.tpr) * (fpr - from.fpr) / (to.fpr - from.fpr);
}

Estimate roc_band(const TestRows *rows, const RocCurve *curve, double fpr, double level) {
    const ClassWeights counts = rows->effective_units;
    const double tpr = tpr_at(&curve->points, fpr);
    const Estimate up = wilson_interval(tpr * counts.positives, counts.positives, level);
    const Estimate across = wilson_interval(fpr * counts.negatives, counts.negatives, level);
    /* At an fpr of 0 the curve is already past the positives above every negative, so the lower
     * end is corrected for continuity. */
    const double nearer = across.low - 0.5 / counts.negatives;
    const double least = nearer > 0 ? tpr_at(&curve->points, nearer) : 0;
    return share_within(tpr, tpr - hypot(tpr - up.low, tpr - least),
                        tpr + hypot(up.high - tpr, tpr_at(&curve->points, across.high) - tpr),
                        "wilson-band");
}
