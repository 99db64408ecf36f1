/* Results that give each model an estimate, and each pair a test, with no score for each task:
 * votes, a judge's ratings, a sequence that was stopped early, and a metric in separate cohorts. */
#ifndef ASSAY_COMMANDS_SHARED_MODEL_ESTIMATES_H
#define ASSAY_COMMANDS_SHARED_MODEL_ESTIMATES_H

#include "commands/shared/inference.h"
#include "data/results.h"
#include "infer/bradley_terry.h"
#include "infer/independent.h"
#include "infer/judge.h"
#include "infer/sequential.h"

typedef enum EstimateSource { FROM_VOTES, FROM_JUDGE, FROM_SEQUENCE, FROM_COHORTS } EstimateSource;

typedef struct ModelEstimates {
    EstimateSource source;
    const Method *test; /* only its names; estimates_test computes it */
    Scores scores;      /* without values */
    Estimate *values;   /* by model, as are the arrays below */
    int32_t *order;     /* best first */
    double *counts;     /* of items or votes */

    Ratings ratings;
    Judging judging;
    Corrected *corrected;
    JudgeReview *reviews;
    const SequentialTest *sequence;
    RecoveredError *errors;
} ModelEstimates;

static inline bool has_model_estimates(const Results *results) {
    return results->votes != NULL || results->judged != NULL;
}

/* Refuses votes that fall into pieces, and labels that are plainly no random sample. */
MUST_USE Status estimates_of_results(Context *context, const Results *results,
                                     ModelEstimates *estimates);

/* `scores` gives the names and the scale. */
MUST_USE Status estimates_of_sequence(Context *context, const Scores *scores,
                                      const SequentialTest *test, ModelEstimates *estimates);

/* Takes each model's rows as a sample of its own. `shape` gives all the sets' models and the scale.
 * `by_delong` is for an AUC: its plain errors, on one degree of freedom less than it has rows. */
MUST_USE Status estimates_of_cohorts(Context *context, const Predictions *sets, const Scores *shape,
                                     const Metric *metric, IntervalOptions intervals,
                                     bool by_delong, ModelEstimates *estimates);

/* Of a - b. May be called from any thread. */
MUST_USE Status estimates_test(Context *context, const ModelEstimates *estimates, size_t a,
                               size_t b, Inference *result);

#endif
