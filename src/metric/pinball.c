/* The pinball loss (Koenker and Bassett 1978): q (y - p) where the prediction p is too low, and
 * (1 - q) (p - y) where it is too high. The true q-quantile makes its mean least. O(1) a row.
 * Checked against scikit-learn's mean_pinball_loss. */
#include "metric/metric.h"

#include <math.h>

typedef struct Settings {
    double quantile;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(NUMBER, "quantile", Settings, quantile), .fallback = "0.5", .minimum = 0,
     .maximum = 1, .exclusive = true, .help = "the quantile that is predicted"},
    {0},
};

static void row_losses(const MetricInput *input, size_t first, size_t count, double *values) {
    const double quantile = ((const Settings *)input->metric->settings)->quantile;
    const double *actual = input->predictions->actual.values + first;
    const double *predicted = input->predictions->model.values + first;
    for (size_t i = 0; i < count; i++) {
        const double under = quantile * (actual[i] - predicted[i]);
        const double over = (1 - quantile) * (predicted[i] - actual[i]);
        values[i] = under > over ? under : over;
    }
}

const MetricType pinball_metric = {
    .entry = {"pinball", "the mean loss of a predicted quantile", parameters, sizeof(Settings)},
    .target = OF_NUMBERS,
    .need = NEEDS_VALUES,
    .scale = {.lower_is_better = true, .maximum = INFINITY},
    .unit = UNIT_OF_TARGET,
    .row_losses = row_losses,
};
