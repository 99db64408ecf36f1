/* Tests of the difference between two models. All are two-sided. Each is a descriptor in
 * infer/tests/, and a row in test.c. */
#ifndef ASSAY_INFER_TEST_H
#define ASSAY_INFER_TEST_H

#include "infer/leaderboard.h"
#include "infer/ranks.h"
#include "metric/metric.h"

/* How two models' scores came about, which decides what tests are valid. */
typedef enum Design { DESIGN_ITEMS, DESIGN_FOLDS, DESIGN_DATASETS } Design;

typedef struct TestOptions {
    double rope;      /* differences up to this size do not matter; 0 or NaN if none was given */
    size_t resamples; /* 0 for the test's own choice */
    const char *interval; /* for each model's own value; NULL for the default */
} TestOptions;

/* One model's value of a metric that is no mean of rows, and what its pairs need. */
typedef struct MeasuredModel {
    Estimate estimate;        /* with the metric's default interval */
    const char *untestable;   /* why its rows cannot show the value's spread, else NULL */
    const double *influence;  /* by row; NULL for the bootstrap */
    const double *replicates; /* on resamples that all models share; may be NULL */
    size_t replicate_count;
} MeasuredModel;

/* All the models of one comparison. Fill in the first part, choose a test, prepare the comparison
 * for it, and run the test on the samples of any pairs, from any threads. */
typedef struct ComparisonData {
    /* Either scores, with one repeat, and with gaps (NaN) only if they are unpaired... */
    const Scores *scores;
    const double *weights;         /* by task, above 0; may be NULL */
    bool unpaired;                 /* each model has its own tasks: those where it has a score */
    const Resampling *resamplings; /* by model, for unpaired folds; NULL if the scores' fits all */

    /* ...or a metric that is no mean of rows, and predictions, with their weights and clusters. */
    const Metric *metric;
    const Predictions *predictions;

    TestOptions options;
    bool has_baseline; /* one model is tested against the rest, not all pairs */

    /* From comparison_data_prepare, where the test needs them. */
    ModelRanks ranks;
    Passes passes;
    const MeasuredModel *measured; /* by model; always there for a metric */
} ComparisonData;

/* Two models' scores on the same tasks. All are finite, but for the gaps of unpaired ones. */
typedef struct Samples {
    Design design;
    Scale scale;
    size_t count;
    const double *a;
    const double *b;
    const Resampling *resampling; /* for folds */
    const double *weights;        /* by task, above 0; may be NULL */
    const int32_t *clusters;      /* by task, codes from 0; may be NULL */
    size_t cluster_count;
    TestOptions options;

    bool unpaired;
    const Resampling *b_resampling; /* of unpaired folds; NULL if it is the same as a's */

    /* Needed by tests on mean ranks, and for a metric, where `a` and `b` are NULL. */
    const ComparisonData *data;
    size_t a_model;
    size_t b_model;
} Samples;

/* The probabilities that a - b is above the rope, within it, and below it. */
typedef struct Posterior {
    double a_greater;
    double equivalent;
    double b_greater;
} Posterior;

typedef struct Test Test;

typedef struct TestResult {
    const Test *test;
    Estimate difference; /* the mean of a - b, or the difference in the metric */
    double statistic;
    double p;
    const char *reason;  /* why `p` is NaN, else NULL; static */
    bool zero_variance;  /* the difference is constant and not 0, which leaves no t statistic */
    double direction;    /* above 0 if the test's evidence is that a is greater, below 0 if b */
    Posterior posterior; /* NaN unless the test GIVES_POSTERIOR */
    size_t resamples;    /* how many were drawn; 0 if the result is exact or analytic */

    /* These say what the test could have seen. */
    double standard_error; /* of the difference; NaN if there is none */
    double df;             /* the standard error's degrees of freedom */
    double least_p;        /* the least p-value that so many tasks allow */
    double step;           /* for passes and failures, the difference that one task makes; else 0 */
} TestResult;

/* What a test can take into account. */
typedef enum TestAbility {
    FOR_ITEMS = 1U << DESIGN_ITEMS,
    FOR_FOLDS = 1U << DESIGN_FOLDS,
    FOR_DATASETS = 1U << DESIGN_DATASETS,
    FOR_WEIGHTS = 1U << 8U,
    FOR_CLUSTERS = 1U << 9U,
    FOR_OVERLAP = 1U << 10U,    /* of the training sets of folds */
    ONLY_PASS_FAIL = 1U << 11U, /* every score must be 0 or 1 */
    ONLY_UNPAIRED = 1U << 12U,  /* it treats even paired scores as unpaired */
    ONLY_FIVE_BY_TWO = 1U << 13U,
    FOR_AUC = 1U << 14U,
    FOR_METRICS = 1U << 15U,     /* any that is no mean of rows */
    ADJUSTS_ITSELF = 1U << 16U,  /* its p-values already allow for the number of pairs */
    GIVES_POSTERIOR = 1U << 17U, /* and no p-value */
    ALSO_UNPAIRED = 1U << 18U,
    IS_DISTRIBUTION_FREE = 1U << 19U, /* its p-value rests on no standard error */
    COUNTS_REPEATS = 1U << 20U,       /* repeats of the same folds narrow its interval */
    NEEDS_HALVES = 1U << 21U          /* a Resampling's */
} TestAbility;

struct Test {
    Entry entry;
    const char *title;  /* for a sentence: "corrected t test" */
    const char *source; /* the paper that defines it; may be NULL */
    unsigned abilities;
    const Test *stricter; /* a result that this one does not confirm is fragile; may be NULL */

    /* The work done once for all pairs; may be NULL. */
    Status (*prepare)(Context *context, ComparisonData *data);

    /* The least significant gap between mean ranks; NULL unless it is a test of those. */
    double (*critical_difference)(const ComparisonData *data, double level);

    /* Given two tasks or more, and a result that is all undefined. */
    Status (*run)(Context *context, const Samples *samples, TestResult *result);
};

extern const Catalog test_catalog;

Design design_of(TaskKind kind);

/* The named test, which is refused if it does not suit the comparison, or for NULL the default. */
MUST_USE Status comparison_data_choose_test(Context *context, const char *name,
                                            const ComparisonData *data, const Test **test);

/* Does each model's share of the work, in the context's arena. A metric adds its notes. */
MUST_USE Status comparison_data_prepare(Context *context, const Test *test, ComparisonData *data);

/* They borrow the comparison. */
Samples comparison_data_samples(const ComparisonData *data, size_t a, size_t b);

TestResult test_undefined(const Test *test, const char *reason);

/* Adds no note, and gives its scratch back. With one task the p-value is NaN. */
MUST_USE Status test_run(Context *context, const Test *test, const Samples *samples,
                         TestResult *result);

/* McNemar's test from the numbers of items that only a, and only b, passes. */
TestResult mcnemar_from_counts(size_t only_a, size_t only_b, size_t items, double level);

/* Whether every score is 0 or 1, gaps aside. */
bool scores_are_pass_fail(const Scores *scores);

/* The design's default test on two models of any scores: repeats are averaged, and tasks that
 * either model lacks are left out. Adds no note. */
MUST_USE Status test_two_models(Context *context, const Scores *scores, size_t a, size_t b,
                                TestResult *result);

/* False where there is no p-value. */
static inline bool is_significant(double p, double level) {
    return p < 1 - level;
}

#endif
