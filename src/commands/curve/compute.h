/* Training and test scores against a parameter, or against the number of training rows. */
#ifndef ASSAY_COMMANDS_CURVE_COMPUTE_H
#define ASSAY_COMMANDS_CURVE_COMPUTE_H

#include "commands/score/scorecard.h"
#include "commands/shared/sweep.h"
#include "experiment/trial_cache.h"
#include "experiment/tuning.h"

/* What all the curves of one request share. */
typedef struct CurveDesign {
    const Dataset *dataset;
    const Splits *splits;
    MetricList metrics; /* settings are judged by the first */
    const Tuning *tuning;
    const IntervalOptions *intervals;
    Over over;
    const Spec *plan;
    TrialCache *cache; /* may be NULL; the caller closes it */
} CurveDesign;

typedef struct CurvePoint {
    const char *label;     /* the value as typed; NULL for rows */
    double value;          /* NaN if it is no number; for rows, their mean over splits */
    const CardEntry *test; /* both by metric */
    Estimate *training;
    const double *split_scores; /* of the first metric; NULL where the plan pools */
    double size;                /* its models' mean number of parameters */
} CurvePoint;

typedef struct Curve {
    const Spec *learner;
    Sweep sweep; /* has no parameter for rows */
    CurvePoint *points;
    size_t count;
} Curve;

/* Settles the points, and refuses what cannot be done. It trains nothing. */
MUST_USE Status curve_open(Context *context, const CurveDesign *design, const Spec *learner,
                           Curve *curve);

MUST_USE Status curve_measure(Context *context, const CurveDesign *design, Curve *curve);

MUST_USE Status report_curves(Context *context, const CurveDesign *design, const Curve *curves,
                              size_t count, Report *report);

#endif
