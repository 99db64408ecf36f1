/* How well probabilities are calibrated: in summary, along a curve, in a table, and as a part of
 * the Brier score. */
#ifndef ASSAY_INFER_RELIABILITY_H
#define ASSAY_INFER_RELIABILITY_H

#include "infer/calibration_curve.h"

typedef enum CalibrationSummary {
    OBSERVED_EXPECTED,
    CALIBRATION_INTERCEPT,
    CALIBRATION_SLOPE,
    SUMMARY_COUNT
} CalibrationSummary;

/* Faults that are both large and far beyond chance. */
typedef struct Miscalibration {
    bool in_level; /* the probabilities are too high or too low on the whole */
    bool in_slope;
    bool in_shape;  /* only looked for where the other two are sound */
    size_t example; /* the central point of the curve that shows the last two best */
} Miscalibration;

static inline bool is_miscalibrated(Miscalibration faults) {
    return faults.in_level || faults.in_slope || faults.in_shape;
}

typedef struct Reliability {
    const char *event; /* the class whose probability it is; NULL for the likeliest */
    Calibration calibration;
    Estimate rates[CALIBRATION_BINS]; /* unset for a bin without rows */
    Estimate brier[BRIER_PART_COUNT];
    Estimate summaries[SUMMARY_COUNT];
    CalibrationCurve curve;
    RiskHistogram histogram;
    Miscalibration faults;
} Reliability;

/* A bin's rate has a proportion's interval on Kish's effective count. Each part of Murphy's (1973)
 * decomposition is a weighted mean of a term for each row, and has that mean's t interval: the
 * delta method. With clusters all are CR2. Needs forecasts. O(rows), and O(bins rows) with
 * clusters. */
MUST_USE Status estimate_reliability(Context *context, const ModelPredictions *predictions,
                                     Reliability *found);

#endif
