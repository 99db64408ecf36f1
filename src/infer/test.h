/* Tests of the difference between two models. All are two-sided. Each is a descriptor in
 * infer/tests/, and a row in test.c. */
#ifndef ASSAY_INFER_TEST_H
#define ASSAY_INFER_TEST_H

#include "base/catalog.h"
#include "data/scores.h"

/* How two models' scores came about, which decides what tests are valid. */
typedef enum Design { DESIGN_ITEMS, DESIGN_FOLDS, DESIGN_DATASETS } Design;

/* Two models' scores on the same tasks. All are finite. */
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
} Samples;

typedef struct Test Test;

typedef struct TestResult {
    const Test *test;
    Estimate difference; /* the mean of a - b */
    double statistic;
    double p;
    const char *reason; /* why `p` is NaN, else NULL; static */
    bool zero_variance; /* the difference is constant and not 0, which leaves no t statistic */
    double lean;        /* above 0 if the test's evidence is that a is greater, below 0 if b */

    /* These say what the test could have seen. */
    double standard_error; /* of the difference; NaN if there is none */
    double freedom;        /* the standard error's degrees of freedom */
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
    FOR_OVERLAP = 1U << 10U,   /* of the training sets of folds */
    ONLY_PASS_FAIL = 1U << 11U /* every score must be 0 or 1 */
} TestAbility;

struct Test {
    Entry entry;
    const char *title;  /* for a sentence: "corrected t test" */
    const char *source; /* the paper that defines it; may be NULL */
    unsigned abilities;
    const Test *stricter; /* a result that this one does not confirm is fragile; may be NULL */

    /* Given two tasks or more, and a result that is all undefined. */
    Status (*run)(Context *context, const Samples *samples, TestResult *result);
};

extern const Catalog test_catalog;

Design design_of(TaskKind kind);

/* Two models of scores that have one repeat and no gaps. */
Samples samples_of(const Scores *scores, size_t a, size_t b);

/* The named test, which is refused if it does not suit the scores, or for NULL their default. The
 * scores have one repeat and no gaps. */
MUST_USE Status test_choose(Context *context, const char *name, const Scores *scores, bool weighted,
                            const Test **test);

TestResult test_undefined(const Test *test, const char *reason);

/* Adds no note, and gives its scratch back. With one task the p-value is NaN. */
MUST_USE Status test_run(Context *context, const Test *test, const Samples *samples,
                         TestResult *result);

/* The design's default test on two models of any scores: repeats are averaged, and tasks that
 * either model lacks are left out. Adds no note. */
MUST_USE Status test_two_models(Context *context, const Scores *scores, size_t a, size_t b,
                                TestResult *result);

/* False where there is no p-value. */
static inline bool is_significant(double p, double level) {
    return p < 1 - level;
}

#endif
