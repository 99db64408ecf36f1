/* Training one support vector machine, by the solver that suits it. */
#ifndef ASSAY_LEARN_SVM_MACHINE_H
#define ASSAY_LEARN_SVM_MACHINE_H

#include "learn/svm/solver.h"

/* `cache` is of the problem's points for the RBF kernel, and NULL for the linear one. The solution
 * is allocated in the context's arena. It notes a solver that stopped short. */
MUST_USE Status machine_train(Context *context, const SvmProblem *problem, KernelCache *cache,
                              Solution *solution);

#endif
