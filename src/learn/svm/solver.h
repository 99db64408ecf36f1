/* The problem that one support vector machine solves, and its three solvers.
 *
 * Its output is f(x) = bias + sum_i c_i K(x_i, x). The coefficients c sum to 0, lie within their
 * bounds, and maximise sum_i (t_i c_i - epsilon |c_i|) - c'Kc / 2 for the targets t. That is the
 * dual of both C-classification (Cortes and Vapnik 1995), with epsilon 0, and epsilon-regression.
 */
#ifndef ASSAY_LEARN_SVM_SOLVER_H
#define ASSAY_LEARN_SVM_SOLVER_H

#include "learn/svm/kernel.h"

typedef struct SvmProblem {
    Points points;
    const double *targets; /* standardised values, or 1 for the first class and then -1 */
    const double *weights; /* 0 leaves an example out */
    double cost;
    double epsilon;
    bool has_values;
} SvmProblem;

static inline double least_coefficient(const SvmProblem *problem, size_t example) {
    const bool may_fall = problem->has_values || problem->targets[example] < 0;
    return may_fall ? -problem->cost * problem->weights[example] : 0;
}

static inline double greatest_coefficient(const SvmProblem *problem, size_t example) {
    const bool may_rise = problem->has_values || problem->targets[example] > 0;
    return may_rise ? problem->cost * problem->weights[example] : 0;
}

/* The caller supplies the arrays, zeroed. A solver needs some weight, and in both classes. */
typedef struct Solution {
    double *coefficients; /* by example for the RBF kernel; for the linear one, slopes by column */
    double bias;
    double *outputs; /* by example, even one that was left out */
    bool has_converged;
} Solution;

enum { WORKING_SET = 256 }; /* the rows that solve_by_smo needs its cache to hold */

/* The RBF kernel. `cache` is of the problem's points. */
MUST_USE Status solve_by_smo(Context *context, const SvmProblem *problem, KernelCache *cache,
                             Solution *solution);

/* The linear kernel, in some 50 steps that each take O(rows columns + columns^3) or more. */
MUST_USE Status solve_by_newton(Context *context, const SvmProblem *problem, Solution *solution);

/* The linear kernel, in up to 1,000 passes over the rows. Few are needed where columns are many. */
MUST_USE Status solve_by_liblinear(Context *context, const SvmProblem *problem, Solution *solution);

#endif
