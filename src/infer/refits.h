/* Inference from refits. */
#ifndef ASSAY_INFER_REFITS_H
#define ASSAY_INFER_REFITS_H

#include "data/refits.h"
#include "infer/method.h"

/* What a test must have been given in the design's Resampling. `test` may be NULL. */
RefitKind refits_for_test(const Method *test);

/* False if either learner has none. */
bool find_refits(const Statistic *pair, const SamplingDesign *design, const ModelRefits **a,
                 const ModelRefits **b);

/* It only names and describes the next. */
extern const Method refit_t_interval;

/* Leave-one-out's interval, which is assay's own. It holds that of the k-fold refits, the same
 * moved to the rows' value, and the rows' own. Stratified folds hide how the classes' shares vary,
 * so for classes the last has its variance doubled. A metric that ranks rows has the refits' value.
 */
Estimate interval_by_refits(const Metric *metric, Scale scale, Estimate on_rows,
                            Estimate over_folds);

/* Leave-one-out scores each row by another model, and a metric that ranks rows against each other
 * then holds against each row the very fact that it was left out: a constant gets an AUC of 0. */
static inline bool ranks_rows(const Metric *metric) {
    return metric->type->need == NEEDS_SCORES;
}

/* Whether the default test leaves two models' folds undecided, and nested-cv might not. */
MUST_USE Status nested_cv_could_decide(Context *context, const Scores *scores, size_t a, size_t b,
                                       bool *answer);

#endif
