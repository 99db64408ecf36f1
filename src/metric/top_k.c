/* Top-k accuracy: the share of rows whose class is among the k most probable. Of equally probable
 * classes the later ranks higher, as in scikit-learn's top_k_accuracy_score, which it was checked
 * against. O(classes) a row. */
#include "metric/probability.h"

#include <math.h>

typedef struct Settings {
    int64_t k;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(INTEGER, "k", Settings, k), .fallback = "2", .minimum = 1, .maximum = INFINITY,
     .help = "how many guesses are allowed"},
    {0},
};

static void row_losses(const MetricInput *input, size_t first, size_t count, double *values) {
    const ModelPredictions *predictions = input->predictions;
    const int64_t k = ((const Settings *)input->metric->settings)->k;
    for (size_t row = first; row < first + count; row++) {
        const int32_t actual = predictions->actual.classes[row];
        const double own = probability_of(predictions, row, actual);
        int64_t ahead = 0;
        for (int32_t label = 0; label < (int32_t)predictions->actual.class_count; label++) {
            const double other = probability_of(predictions, row, label);
            ahead += (other > own) | ((other == own) & (label > actual));
        }
        values[row - first] = ahead < k;
    }
}

const MetricType top_k_metric = {
    .entry = {"top_k", "the share of rows whose class is among the k likeliest", parameters,
              sizeof(Settings)},
    .need = NEEDS_PROBABILITIES,
    .scale = {.is_fraction = true, .maximum = 1},
    .traits = METRIC_IS_PROPORTION,
    .row_losses = row_losses,
};
