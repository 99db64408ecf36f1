/* A smooth calibration curve with its band, and how the forecasts are spread. */
#ifndef ASSAY_INFER_CALIBRATION_CURVE_H
#define ASSAY_INFER_CALIBRATION_CURVE_H

#include "infer/recalibration.h"

enum { CALIBRATION_POINTS = 41, HISTOGRAM_BARS = 50 };

typedef struct CalibrationPoint {
    double probability;
    Estimate observed;
    double gap;            /* the outcome's logit, less the forecast's */
    double standard_error; /* of that, stretched so that the normal critical value serves */
    bool is_central;       /* it lies in neither of the outer twentieths of the forecasts */
} CalibrationPoint;

typedef struct CalibrationCurve {
    size_t knot_count; /* 0 if there is no curve, and 2 for a line in the logits */
    CalibrationPoint points[CALIBRATION_POINTS];
    double spread; /* half the range of the central logits */
} CalibrationCurve;

/* A logistic regression on a restricted cubic spline of the logit (Harrell 2015; Austin and
 * Steyerberg 2014), with more knots the more rows the rarer outcome has, and the sharper it bends.
 * The band is pointwise, by Wald's method on the logit scale. O(groups), and O(knots rows) with
 * clusters or times. */
MUST_USE Status calibration_curve(Context *context, const ModelPredictions *predictions,
                                  const RiskGroups *groups, CalibrationCurve *curve);

/* Bars of equal width from `least` to 1; the first also holds what lies below. */
typedef struct RiskHistogram {
    bool is_logarithmic; /* as it is where nearly all forecasts are small */
    double least;
    double shares[HISTOGRAM_BARS];
} RiskHistogram;

RiskHistogram risk_histogram(const RiskGroups *groups);

/* The probability that lies so many bars from the histogram's start. */
double histogram_edge(const RiskHistogram *histogram, double bars);

#endif
