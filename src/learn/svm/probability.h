/* From the outputs of two-class machines to class probabilities. */
#ifndef ASSAY_LEARN_SVM_PROBABILITY_H
#define ASSAY_LEARN_SVM_PROBABILITY_H

#include "learn/svm/solver.h"

/* The log odds of class 1 are `slope` times a machine's output, plus `offset`. */
typedef struct Sigmoid {
    double slope;
    double offset;
} Sigmoid;

/* Platt's (1999) fit to held-out outputs, one for each example; both classes occur. The slope is
 * never negative: a machine that does no better than chance gives the same odds for every row. */
Sigmoid sigmoid_fit(const SvmProblem *problem, const double *outputs);

double sigmoid_apply(Sigmoid sigmoid, double output);

/* Wu, Lin and Weng's (2004) second method. pairwise[a * count + b] is the probability of a, given
 * a or b. `scratch` is as large as `pairwise`. */
void couple_pairs(const double *pairwise, size_t count, double *scratch, double *probabilities);

#endif
