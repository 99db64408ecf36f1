/* Training and test scores against a parameter, or against the number of training rows. */
#ifndef ASSAY_COMMANDS_CURVE_COMPUTE_H
#define ASSAY_COMMANDS_CURVE_COMPUTE_H

#include "commands/run/compute.h"
#include "commands/shared/sweep.h"

/* What all the curves of one request share. */
typedef struct CurveDesign {
    Experiment
        base; /* a curve for each learner, on its one run; the first metric judges settings */
    const IntervalOptions *intervals;
    Over over;
} CurveDesign;

typedef struct CurvePoint {
    const char *label;     /* the value as typed; NULL for rows */
    double value;          /* NaN if it is no number; for rows, their mean over splits */
    const CardEntry *test; /* both by metric */
    Estimate *training;
    const double *split_scores; /* of the first metric; NULL where the plan pools */
    double size;                /* its models' mean number of parameters */
    FitVerdict verdict;
} CurvePoint;

typedef struct Curve {
    const Spec *learner;
    Sweep sweep; /* has no parameter for rows */
    CurvePoint *points;
    size_t count;

    /* Over a parameter. Both places are SIZE_MAX for rows, or if no point has a score. */
    size_t best;
    size_t simplest; /* within one standard error of the best */
    double standard_error;
    bool best_is_at_edge; /* of the values tried, and the parameter can go further */

    /* Over rows: the trend from the largest point with about half the last's rows, or fewer. */
    size_t earlier;
    LearningTrend trend;
} Curve;

/* Settles the points, and refuses what cannot be done. It trains nothing. */
MUST_USE Status curve_open(Context *context, const CurveDesign *design, const Spec *learner,
                           Curve *curve);

MUST_USE Status curve_measure(Context *context, const CurveDesign *design, Curve *curve);

#endif
