/* The difference between two estimates from independent samples, each known by its interval. */
#ifndef ASSAY_INFER_INDEPENDENT_H
#define ASSAY_INFER_INDEPENDENT_H

#include "infer/method.h"

/* An estimate with the standard error that its interval implies on each side. */
typedef struct RecoveredError {
    double value;
    double below;
    double above;
    double df;
} RecoveredError;

/* Each margin over the normal critical value, on infinite degrees of freedom. */
RecoveredError recover_error(Estimate estimate, double level);

/* The method of variance estimates recovery (Zou and Donner 2008): a - b may be too high by a's
 * lower error and b's upper one, joined as independent, and too low by the other two. The p-value
 * takes the error on the side of 0, so it agrees with the interval. With equal sides it is Welch's
 * test. O(1). */
Inference independent_difference(const Method *test, RecoveredError a, RecoveredError b,
                                 Scale scale, double level);

#endif
