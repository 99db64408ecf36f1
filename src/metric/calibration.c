/* The reliability table, and the parts of the Brier score. */
#include "metric/calibration.h"

#include <float.h>
#include <math.h>

#include "base/moments.h"
#include "metric/weighted.h"

/* How far the mean of equal probabilities can be from them. */
static const double ROUNDING = 2 * DBL_EPSILON;

typedef struct BinSums {
    Sum weight;
    Sum squared_weight;
    Sum probability;
    Sum events;
} BinSums;

Calibration calibration_of(const Outcomes *outcomes) {
    const double *weights = outcomes->weights;
    const double lighten = weights_lighten(weights, outcomes->count);
    Calibration calibration = {0};
    BinSums sums[CALIBRATION_BINS] = {0};
    for (size_t row = 0; row < outcomes->count; row++) {
        const double weight = weight_at(weights, row) * lighten;
        const Forecast forecast = forecast_at(outcomes, row);
        const size_t bin = forecast.bin;
        calibration.bins[bin].rows += weight > 0;
        sum_add(&sums[bin].weight, weight);
        sum_add(&sums[bin].squared_weight, weight * weight);
        sum_add(&sums[bin].probability, weight * forecast.probability);
        sum_add(&sums[bin].events, weight * forecast.happened);
    }
    double total = 0;
    double events = 0;
    for (size_t i = 0; i < CALIBRATION_BINS; i++) {
        CalibrationBin *bin = &calibration.bins[i];
        const double weight = sum_total(sums[i].weight);
        bin->effective_count = weight * weight / sum_total(sums[i].squared_weight);
        bin->probability = sum_total(sums[i].probability) / weight;
        bin->rate = sum_total(sums[i].events) / weight;
        total += weight;
        events += sum_total(sums[i].events);
    }
    calibration.rate = events / total;
    return calibration;
}

void brier_terms(const Outcomes *outcomes, const Calibration *calibration, BrierPart part,
                 double *terms) {
    for (size_t row = 0; row < outcomes->count; row++) {
        const Forecast forecast = forecast_at(outcomes, row);
        const CalibrationBin *bin = &calibration->bins[forecast.bin];
        const double error = forecast.probability - forecast.happened;
        const double surprise = forecast.happened - calibration->rate;
        const double bin_error = bin->probability - bin->rate;
        const double bin_surprise = bin->rate - calibration->rate;
        const double offset = forecast.probability - bin->probability;
        const double parts[BRIER_PART_COUNT] = {
            [BRIER_SCORE] = error * error,
            [BRIER_RELIABILITY] = bin_error * (2 * error - bin_error),
            [BRIER_RESOLUTION] = bin_surprise * (2 * surprise - bin_surprise),
            [BRIER_UNCERTAINTY] = surprise * surprise,
            [BRIER_WITHIN_BINS] = fabs(offset) <= ROUNDING
                                      ? 0
                                      : offset * (offset - 2 * (forecast.happened - bin->rate))};
        terms[row] = parts[part];
    }
}
