/* Tests of the difference between two models, among all the models of one comparison. */
#ifndef ASSAY_INFER_TEST_H
#define ASSAY_INFER_TEST_H

#include "infer/interval.h"
#include "infer/passes.h"
#include "infer/ranks.h"
#include "infer/wild_bootstrap.h"
#include "metric/mover.h"

extern const Catalog test_catalog;

/* One model's value of a metric that is no mean of rows, and what its pairs need. */
typedef struct MeasuredModel {
    Inference own;            /* its value and interval */
    const char *untestable;   /* why its rows cannot show the value's spread, else NULL */
    const double *influence;  /* by row; NULL for the bootstrap */
    Coarseness coarseness;    /* what those miss */
    double inflation;         /* how much noise alone may have added to its value */
    const double *replicates; /* on resamples that all models share; may be NULL */
    size_t replicate_count;
} MeasuredModel;

/* How far a model's mean lies from the limits of its scores. */
typedef struct ModelRoom {
    double below;
    double above;
    double count; /* Kish's, of its items */
} ModelRoom;

/* Fill in the first part, choose a test, prepare the comparison for it, and test any pairs, from
 * any threads. */
typedef struct ComparisonData {
    /* Either scores, with one repeat, and with gaps (NaN) only if they are unpaired... */
    const Scores *scores;
    const double *weights;         /* by task, above 0; may be NULL */
    bool unpaired;                 /* each model has its own tasks: those where it has a score */
    const Resampling *resamplings; /* by model, for unpaired folds; NULL if the scores' fits all */

    /* ...or a metric that is no mean of rows, and predictions, with their weights and clusters. */
    const Metric *metric;
    const Predictions *predictions;

    double rope;       /* differences up to this size do not matter; 0 or NaN if none was given */
    size_t resamples;  /* 0 for the test's own choice */
    bool needs_only_p; /* so a test that GIVES_SHIFT leaves that out */
    bool has_baseline; /* one model is tested against the rest, not all pairs */

    /* From comparison_data_prepare, where the test needs them. */
    ModelRanks ranks;
    Passes passes;
    WildWeights wild_weights;
    const double *steps;    /* by model: the most that one row's prediction moves its metric */
    size_t shift_depth;     /* of the order statistics that bound a shift */
    double df;              /* CR2's, for uneven rows that are in no clusters; else 0 */
    const ModelRoom *rooms; /* by model; NULL unless items have limits */
    const MeasuredModel *measured; /* by model; always there for a metric */
} ComparisonData;

/* Model a less model b, and its design. They borrow the comparison. */
Statistic comparison_data_difference(const ComparisonData *data, size_t a, size_t b,
                                     SamplingDesign *design);

/* Does each model's share of the work, in the context's arena. `interval` is for a metric's own
 * values, and may be NULL. */
MUST_USE Status comparison_data_prepare(Context *context, const Method *test,
                                        const Method *interval, ComparisonData *data);

/* Gives its scratch back. With one task the p-value is NaN. */
MUST_USE Status test_pair(Context *context, const Method *test, const ComparisonData *data,
                          size_t a, size_t b, Inference *result);

/* Chooses the default test, prepares the comparison for it, and tests one pair. */
MUST_USE Status test_by_default(Context *context, ComparisonData *data, size_t a, size_t b,
                                Inference *result);

/* The default test on two models of any scores: repeats are averaged, and tasks that either model
 * lacks are left out. */
MUST_USE Status test_two_models(Context *context, const Scores *scores, size_t a, size_t b,
                                Inference *result);

/* McNemar's exact test from the numbers of items that only a, and only b, passes. */
Inference mcnemar_from_counts(size_t only_a, size_t only_b, size_t items, double level);

typedef struct PassCount {
    double passes;
    double items; /* that have a score */
} PassCount;

/* The test `two-proportions`. The counts need not be whole. */
Inference two_proportions_from_counts(PassCount a, PassCount b, double level);

/* Whether some rows are tested more than once, as by repeated folds. */
static inline bool retests_rows(const Resampling *resampling) {
    return splits_in_one_pass(resampling) < (double)resampling->split_count;
}

/* Whether every score is 0 or 1, gaps aside. */
bool scores_are_pass_fail(const Scores *scores);

#endif
