/* Net benefit (Vickers and Elkin 2006): (TP - FP t / (1 - t)) / n, when the rows with a risk of at
 * least t are treated. Treating no one gives 0. O(1) a row. */
#include "metric/probability.h"

#include <math.h>

typedef struct Settings {
    double threshold;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(NUMBER, "threshold", Settings, threshold), .fallback = "0.5", .minimum = 0,
     .maximum = 1, .exclusive = true, .help = "the least risk at which it is worth acting"},
    {0},
};

static double threshold_of(const Metric *metric) {
    return ((const Settings *)metric->settings)->threshold;
}

/* Of treating a negative. */
static double harm_of(const Metric *metric) {
    return threshold_of(metric) / (1 - threshold_of(metric));
}

static void row_losses(const MetricInput *input, size_t first, size_t count, double *values) {
    const ModelPredictions *predictions = input->predictions;
    const int32_t positive = scored_class(&predictions->actual);
    const double threshold = threshold_of(input->metric);
    const double gains[2][2] = {{0, 0}, {-harm_of(input->metric), 1}};
    for (size_t i = 0; i < count; i++) {
        values[i] = gains[probability_of(predictions, first + i, positive) >= threshold]
                         [predictions->actual.classes[first + i] == positive];
    }
}

static void narrow_scale(const Metric *metric, const Target *target, Scale *scale) {
    (void)target;
    scale->minimum = -harm_of(metric);
}

const MetricType net_benefit_metric = {
    .entry = {"net_benefit", "true positives a row, less false ones at a threshold's odds",
              parameters, sizeof(Settings)},
    .target = OF_TWO_CLASSES,
    .need = NEEDS_PROBABILITIES,
    .scale = {.minimum = -INFINITY, .maximum = 1},
    .row_losses = row_losses,
    .narrow_scale = narrow_scale,
};
