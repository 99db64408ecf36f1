/* The negative predictive value, TN / (TN + FN). Undefined if no row is predicted negative.
 * O(rows). Checked against scikit-learn's precision_score of the other class. */
#include "metric/classes.h"

static Ratio terms(const Metric *metric, ClassCounts counts) {
    (void)metric;
    const double called_negative = counts.total - counts.predicted;
    return (Ratio){called_negative - (counts.actual - counts.right), called_negative};
}

static const ClassRatio ratio = {terms, "no row is predicted negative", NULL};

const MetricType npv_metric = {
    .entry = {.name = "npv", .summary = "the share of predicted negatives that are negative"},
    RATIO_METRIC(&ratio, AVERAGE_BINARY),
};
