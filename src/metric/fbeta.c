/* The F-beta score (van Rijsbergen 1979): (1 + b^2) TP / (b^2 (TP + FN) + TP + FP), the harmonic
 * mean of precision and recall in which recall counts b^2 times as much. Undefined if no row is
 * positive or predicted so. O(rows). Checked against scikit-learn's fbeta_score. */
#include "metric/classes.h"

#include <math.h>

typedef struct Settings {
    double beta;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(NUMBER, "beta", Settings, beta), .fallback = "1", .minimum = 0, .maximum = INFINITY,
     .exclusive = true, .help = "how many times as much recall matters as precision"},
    {0},
};

/* Divided through by 1 + b^2, so that no beta overflows. */
static Ratio terms(const Metric *metric, ClassCounts counts) {
    const double beta = ((const Settings *)metric->settings)->beta;
    return (Ratio){counts.right,
                   counts.actual / (1 + 1 / (beta * beta)) + counts.predicted / (1 + beta * beta)};
}

static const ClassRatio ratio = {terms, "no row is positive or predicted so", NULL};

const MetricType fbeta_metric = {
    .entry = {"fbeta", "a weighted harmonic mean of precision and recall", parameters,
              sizeof(Settings)},
    RATIO_METRIC(&ratio, AVERAGE_BINARY),
};
