/* Calibration: how often an event happens, against the probability that it was given. With a
 * positive class, the event is that class. Otherwise it is that the most probable class is right.
 */
#ifndef ASSAY_METRIC_CALIBRATION_H
#define ASSAY_METRIC_CALIBRATION_H

#include "metric/metric.h"

enum { CALIBRATION_BINS = 10 };

typedef struct Forecast {
    double probability;
    bool happened;
} Forecast;

bool has_forecasts(const Outcomes *outcomes);
bool forecasts_are_of_positive(const Outcomes *outcomes);
Forecast forecast_at(const Outcomes *outcomes, size_t row);

/* Bins are of equal width and hold their lower edge; the last holds 1 too. */
static inline size_t calibration_bin(double probability) {
    const size_t bin = (size_t)(probability * CALIBRATION_BINS);
    return bin < CALIBRATION_BINS ? bin : CALIBRATION_BINS - 1;
}

typedef struct CalibrationBin {
    size_t rows;            /* of weight above 0; without any, the rest is NaN */
    double effective_count; /* Kish's */
    double probability;     /* the mean */
    double rate;            /* the share of events that happened */
} CalibrationBin;

typedef struct Calibration {
    CalibrationBin bins[CALIBRATION_BINS];
    double rate;
} Calibration;

Calibration calibration_of(const Outcomes *outcomes);

/* score = reliability - resolution + uncertainty + within bins. The first three parts are Murphy's
 * (1973), who gave all rows of a bin one probability; the last is what that leaves out. */
typedef enum BrierPart {
    BRIER_SCORE,
    BRIER_RELIABILITY,
    BRIER_RESOLUTION,
    BRIER_UNCERTAINTY,
    BRIER_WITHIN_BINS,
    BRIER_PART_COUNT
} BrierPart;

/* A term for each row. Their weighted mean is the part, and each less that mean is the row's
 * influence on it, so their spread gives the delta method's standard error. */
void brier_terms(const Outcomes *outcomes, const Calibration *calibration, BrierPart part,
                 double *terms);

#endif
