/* The tests' descriptors, and the steps that they share. */
#ifndef ASSAY_INFER_TESTS_TESTS_H
#define ASSAY_INFER_TESTS_TESTS_H

#include "infer/interval/mean.h"
#include "infer/test.h"

extern const Test bayes_test;
extern const Test bonferroni_dunn_test;
extern const Test bootstrap_test;
extern const Test conservative_t_test;
extern const Test corrected_t_test;
extern const Test corrected_welch_test;
extern const Test cr2_test;
extern const Test delong_test;
extern const Test delta_test;
extern const Test fisher_test;
extern const Test five_by_two_f_test;
extern const Test five_by_two_t_test;
extern const Test mcnemar_test;
extern const Test nemenyi_test;
extern const Test paired_t_test;
extern const Test permutation_test;
extern const Test sign_test;
extern const Test skew_adjusted_t_test;
extern const Test split_half_t_test;
extern const Test welch_test;
extern const Test wilcoxon_test;

enum { FIVE_BY_TWO_SPLITS = 10 };

typedef struct Differences {
    const double *values; /* a - b, or 0 where they are equal but for rounding */
    double mean;          /* unweighted */
    double deviation;     /* 0 if the values are equal but for rounding */
} Differences;

MUST_USE Status differences_of(Context *context, const Samples *samples, Differences *differences);

/* The corrected t test's standard error: the root of (1/J + test rows / training rows) s^2. */
double corrected_error(Differences differences, const Samples *samples);

/* A mean difference whose error follows Student's distribution. */
typedef struct StudentMean {
    const char *method; /* names the interval */
    double mean;
    double standard_error;
    double df;
} StudentMean;

/* Fills the whole result with the t test and its interval. */
void student_conclude(StudentMean estimate, Scale scale, double level, TestResult *result);

/* Puts another test's p-value in place of the t test's, whose interval stays. */
void replace_p_value(double statistic, double p, double direction, TestResult *result);

/* The exact two-sided p-value of so many heads and tails of a fair coin. */
double fair_coin_p(size_t heads, size_t tails);

/* For a metric, measures each model and keeps its rows' influence values. */
MUST_USE Status prepare_influence(Context *context, ComparisonData *data);

/* A value for each task, with the tasks' weights and clusters. NULL stands for zeros. */
MeanSample task_sample(const Samples *samples, const double *values);

bool test_uses_cr2(const Test *test, const Samples *samples);

/* The error of the mean of `values`, one for each task, by the estimator that `test` uses. */
MUST_USE Status error_of_tasks(Context *context, const Samples *samples, const Test *test,
                               MeanSample values, MeanError *found);

/* What classes_to_balance gives for the samples' metric, if they have one. */
const Target *balanced_classes(const Samples *samples);

/* The skew of the mean difference, from -1 to 1, for scores without weights. */
MUST_USE Status difference_skew(Context *context, const Samples *samples, double *skew);

typedef struct PassCount {
    double passes;
    double items; /* that have a score */
} PassCount;

PassCount count_passes(const double *values, size_t count);

/* Each of these serves several tests, and reads `result->test` to tell which. */
MUST_USE Status run_paired_t(Context *context, const Samples *samples, TestResult *result);
MUST_USE Status run_welch(Context *context, const Samples *samples, TestResult *result);
MUST_USE Status run_measured(Context *context, const Samples *samples, TestResult *result);

/* Whether the rows are few enough to resample, or resamples were asked for. */
bool bootstrap_is_wanted(const ComparisonData *data);

/* The permutation test for a metric, which swaps the two models' predictions. */
MUST_USE Status run_prediction_swaps(Context *context, const Samples *samples, TestResult *result);

enum { DEFAULT_PERMUTATIONS = 9999 };

static inline size_t resamples_or(const TestOptions *options, size_t usual) {
    return options->resamples > 0 ? options->resamples : usual;
}

#endif
