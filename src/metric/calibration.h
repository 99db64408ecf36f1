/* Calibration: how often an event happens, against the probability that it was given. With two
 * classes, the event is the positive one. Otherwise it is that the most probable class is right.
 */
#ifndef ASSAY_METRIC_CALIBRATION_H
#define ASSAY_METRIC_CALIBRATION_H

#include "metric/probability.h"
#include "metric/weighted.h"

enum { CALIBRATION_BINS = 10 };

typedef struct Forecast {
    int32_t label;
    size_t bin; /* bins are of equal width and hold their lower edge; the last holds 1 too */
    double probability;
    bool happened;
} Forecast;

/* Before its odds are taken, a probability or its complement is raised to 1e-15, as in log_loss. */
static inline double clipped_share(double share) {
    return share > 1e-15 ? share : 1e-15;
}

static inline bool has_forecasts(const ModelPredictions *predictions) {
    const ModelOutputs *model = &predictions->model;
    return model->probabilities != NULL ||
           (model->scores != NULL && model->scores_are_probabilities);
}

static inline Forecast forecast_at(const ModelPredictions *predictions, size_t row) {
    const Target *target = &predictions->actual;
    Forecast forecast = {.label = target->class_count == 2 ? scored_class(target) : 0};
    forecast.probability = probability_of(predictions, row, forecast.label);
    for (int32_t label = 1; target->class_count > 2 && label < (int32_t)target->class_count;
         label++) {
        const double probability = probability_of(predictions, row, label);
        forecast.label = probability > forecast.probability ? label : forecast.label;
        forecast.probability =
            probability > forecast.probability ? probability : forecast.probability;
    }
    const int bin = (int)(forecast.probability * CALIBRATION_BINS);
    forecast.bin = bin < CALIBRATION_BINS ? (size_t)bin : CALIBRATION_BINS - 1;
    forecast.happened = target->classes[row] == forecast.label;
    return forecast;
}

/* The forecasts of up to BLOCK_ROWS rows, laid out for vector loops. */
typedef struct Forecasts {
    size_t count;
    double probabilities[BLOCK_ROWS];
    double happened[BLOCK_ROWS]; /* 0 or 1 */
    int32_t bins[BLOCK_ROWS];
} Forecasts;

void forecasts_load(const ModelPredictions *predictions, size_t first, size_t count,
                    Forecasts *forecasts);

typedef struct CalibrationBin {
    size_t rows;            /* of weight above 0; without any, the rest is NaN */
    double effective_count; /* Kish's */
    double probability;     /* the mean */
    double rate;            /* the share of events that happened */
} CalibrationBin;

typedef struct Calibration {
    CalibrationBin bins[CALIBRATION_BINS];
    double probability; /* these two are of all rows */
    double rate;
} Calibration;

/* The table behind a reliability diagram: weighted means in bins of equal width. O(rows). */
MUST_USE Status calibration_of(Context *context, const ModelPredictions *predictions,
                               Calibration *found);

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

typedef struct BrierTerms {
    const ModelPredictions *predictions;
    const Calibration *calibration;
    BrierPart part;
} BrierTerms;

/* A term for each row. Their weighted mean is the part, and each less that mean is the row's
 * influence on it, so their spread gives the delta method's standard error. Borrows `terms`. */
MeanSample brier_sample(const BrierTerms *terms);

#endif
