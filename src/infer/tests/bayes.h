/* The Bayesian signed-rank test without each data set in turn. */
#ifndef ASSAY_INFER_TESTS_BAYES_H
#define ASSAY_INFER_TESTS_BAYES_H

#include "infer/method.h"

/* Fills `posteriors`, by data set. Dirichlet weights less one are Dirichlet again, so the test's
 * own draws serve them all. O(draws n). */
MUST_USE Status signed_rank_without_each(Context *context, const Statistic *pair,
                                         Posterior *posteriors);

#endif
