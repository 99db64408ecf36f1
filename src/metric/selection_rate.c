/* The selection rate, (TP + FP) / n, whose gap between subgroups is that in demographic parity. It
 * ignores the truth, so no value is the better. O(1) a row. */
#include "metric/probability.h"

static void row_losses(const MetricInput *input, size_t first, size_t count, double *values) {
    const ModelPredictions *predictions = input->predictions;
    const int32_t positive = scored_class(&predictions->actual);
    for (size_t i = 0; i < count; i++) {
        values[i] = predicted_class(predictions, first + i) == positive;
    }
}

const MetricType selection_rate_metric = {
    .entry = {.name = "selection_rate", .summary = "the share of rows that are predicted positive"},
    .target = OF_TWO_CLASSES,
    .scale = {.is_fraction = true, .maximum = 1, .is_descriptive = true},
    .traits = METRIC_IS_PROPORTION,
    .row_losses = row_losses,
};
