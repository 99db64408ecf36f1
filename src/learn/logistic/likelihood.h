/* What logistic regression minimises: the negative log-likelihood plus a ridge penalty, both over
 * the total weight. Coefficients are laid out as in a Formula. */
#ifndef ASSAY_LEARN_LOGISTIC_LIKELIHOOD_H
#define ASSAY_LEARN_LOGISTIC_LIKELIHOOD_H

#include "learn/linear/design_matrix.h"
#include "learn/linear/formula.h"

typedef struct Likelihood {
    const Design *design;
    const int32_t *labels; /* by place in the design's rows: below `class_count` */
    size_t class_count;
    size_t equation_count; /* if one fewer than the classes, the last class has a score of 0 */
    double penalty;

    /* Set by likelihood_open. */
    size_t size; /* the number of coefficients */
    DesignMatrix matrix;
} Likelihood;

MUST_USE Status likelihood_open(Context *context, Likelihood *likelihood);

typedef struct Point {
    double *coefficients;
    double *gradient;
    double loss;
} Point;

/* Fills in the loss and the gradient. */
MUST_USE Status likelihood_evaluate(Context *context, const Likelihood *likelihood, Point *point);

/* The upper triangle of the second derivatives, column by column. */
MUST_USE Status likelihood_hessian(Context *context, const Likelihood *likelihood,
                                   const double *coefficients, double *hessian);

/* A stand-in for each equation's own square of the Hessian, and one for all: X' diag(c) X plus the
 * penalty, where c is a row's mean curvature. Only the upper triangle. */
MUST_USE Status likelihood_mean_hessian(Context *context, const Likelihood *likelihood,
                                        const double *coefficients, double *square);

/* The greatest score that the coefficients give any training row, ignoring sign. */
MUST_USE Status likelihood_greatest_score(Context *context, const Likelihood *likelihood,
                                          const double *coefficients, double *greatest);

#endif
