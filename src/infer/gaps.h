/* Gaps between groups of units: each group's value less the mean of the other groups' values, each
 * weighted by the rows that it rests on. For a mean or a rate that is the value on all other rows.
 * For a metric such as AUC it sets no rows of different groups against each other. */
#ifndef ASSAY_INFER_GAPS_H
#define ASSAY_INFER_GAPS_H

#include "base/buckets.h"
#include "infer/statistic.h"

typedef struct GroupSummary {
    double value;    /* NaN if it has none */
    double weight;   /* in the mean of the rest */
    double support;  /* the rows that it rests on; with weights, Kish's count */
    double variance; /* if its units were independent; may be NaN */
    double bias;     /* how many standard errors a sample of this size may be off */
} GroupSummary;

/* Open it, add each group from any thread, and test it. */
typedef struct GapSample {
    Buckets groups;
    SamplingDesign design; /* of all the units */
    Scale scale;
    bool is_bounded;    /* the values lie within the scale's two limits */
    bool is_proportion; /* of 0s and 1s */
    bool is_linear;     /* a mean or a ratio of means, to which the smallest group adds its share */
    bool is_replicated; /* it has no formula for its influence values */
    double variance_factor;
    GroupSummary *summaries;
    double *residuals; /* in the order of the groups' units: each one's share of its group's error.
                          NULL for independent units */
} GapSample;

/* `rows` are pooled. With `is_difference`, the sample is of one model's metric less another's. */
MUST_USE Status gaps_open_metric(Arena *arena, const Predictions *rows, const Metric *metric,
                                 bool is_difference, Buckets groups, GapSample *sample);

/* The evaluators are open FOR_ANALYSIS on the group's rows, or if the sample has `residuals`
 * FOR_RESAMPLING. `less` is NULL unless it is of a difference. */
MUST_USE Status gaps_add_metric(Context *context, const GapSample *sample, size_t group,
                                const Metric *metric, const MetricEvaluator *evaluator,
                                const MetricEvaluator *less);

/* Both steps, for every group. `rival` is NO_MODEL unless it is of a difference. */
MUST_USE Status gaps_of_metric(Context *context, const Predictions *rows, const Metric *metric,
                               size_t model, size_t rival, Buckets groups, GapSample *sample);

/* Likewise for the subgroups of scores with one repeat. A task without a score is left out. */
MUST_USE Status gaps_of_scores(Context *context, const Scores *scores, size_t model, size_t rival,
                               GapSample *sample);

/* Rows that were predicted by models of one another vary more than independent ones. This is Nadeau
 * and Bengio's (2003) factor for one pass over the rows: 2 + test rows / training rows. Else 1. */
double training_variance_factor(const Predictions *predictions);

/* Rows in time order are tested as so many clusters, each a span of time. */
size_t time_span_count(size_t period_count);

/* The ways in which a sample's units may hang together, and each unit's cluster under one. */
typedef enum Dependence { BY_CLUSTER, BY_TIME_SPAN, DEPENDENCE_COUNT } Dependence;
size_t gap_cluster_count(const GapSample *sample, Dependence dependence); /* 0 if they do not */
size_t gap_cluster_of(const GapSample *sample, Dependence dependence, size_t count, size_t unit);

typedef struct Gap {
    Estimate
        estimate;     /* its interval is adjusted as `p` is, and excludes 0 just if that is small */
    double p;         /* NaN if it was not tested */
    double statistic; /* the gap in standard errors, with its sign; 0 if it was not tested */
} Gap;

typedef struct GapTest {
    Gap *gaps; /* by group; the caller makes room */
    size_t tested;
    double p; /* that no group differs: the least of theirs */
} GapTest;

/* Two-sided, with Bonferroni's adjustment for `family` tests, or if that is 0 for those made here.
 * O(units), and leaves scratch in the arena. */
MUST_USE Status test_gaps(Context *context, const GapSample *sample, double family, GapTest *test);

#endif
