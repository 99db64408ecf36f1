/* The reliability table and the parts of the Brier score, with intervals. */
#ifndef ASSAY_INFER_RELIABILITY_H
#define ASSAY_INFER_RELIABILITY_H

#include "base/context.h"
#include "metric/calibration.h"

typedef struct Reliability {
    const char *event; /* the class whose probability it is; NULL for the likeliest */
    Calibration calibration;
    Estimate rates[CALIBRATION_BINS]; /* unset for a bin without rows */
    Estimate brier[BRIER_PART_COUNT];
} Reliability;

/* A bin's rate has a proportion's interval on Kish's effective count. Each part of Murphy's (1973)
 * decomposition is a weighted mean of a term for each row, and has that mean's t interval: the
 * delta method. With clusters all are CR2. Needs forecasts. O(rows), and O(bins rows) with
 * clusters. */
MUST_USE Status estimate_reliability(Context *context, const ModelPredictions *predictions,
                                     Reliability *found);

#endif
