/* What a pilot's results tell about the noise in a larger test of the same two models. */
#ifndef ASSAY_INFER_PILOT_H
#define ASSAY_INFER_PILOT_H

#include "data/scores.h"

typedef struct Pilot {
    size_t count;         /* tasks; unpaired, the smaller side's */
    double difference;    /* the mean of a - b */
    double deviation;     /* of a task's difference; unpaired, pooled from the two models */
    double cluster_size;  /* the mean; 1 without clusters */
    double design_effect; /* from clusters, at least 1, or from overlapping training sets */
    double df;            /* of the chi-square that is as uncertain as the pilot's variance */
    double error_low;     /* the confidence interval for the standard error, as multiples of it */
    double error_high;
    double repeat_share; /* of the variance, what endless repeats would remove; NaN if unknown */
} Pilot;

/* The variance of the tasks' differences, its design effect (Kish) and its share from repeats (a
 * one-way analysis of variance), with the interval sqrt(df / chi-square(df)) for its root. Paired,
 * only tasks that both models have count. The deviation is NaN with fewer than two tasks or
 * clusters, and 0 if the differences vary only by rounding. O(the two models' scores). */
MUST_USE Status pilot_measure(Context *context, const Scores *scores, size_t a, size_t b,
                              bool unpaired, Pilot *pilot);

#endif
