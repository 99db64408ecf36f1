/* Which differences between models are real: the options, the findings, and the steps between. */
#ifndef ASSAY_COMMANDS_COMPARE_COMPUTE_H
#define ASSAY_COMMANDS_COMPARE_COMPUTE_H

#include "base/number.h"
#include "commands/shared/inference.h"
#include "data/results.h"
#include "infer/adjust.h"
#include "infer/test.h"

enum { MAX_ROWS_SHOWN = 10 };

typedef struct CompareOptions {
    const char *test; /* NULL for the design's default */
    Adjustment adjust;
    const char *baseline; /* NULL for all pairs */
    double rope;          /* 0 or NaN if there is none */
    int64_t resamples;    /* below 1 for each method's default */
    const char *require_better;
    const char *require_no_worse;
    double tolerance;

    /* Set by the command, not by the group's flags. */
    bool unpaired;
    bool drop_missing;    /* a gate may pass although results are missing */
    const char *interval; /* for each model's mean; NULL for the default */
} CompareOptions;

typedef struct Pair {
    size_t a;
    size_t b;
    Inference result;
    double p_adjusted;
    double detectable; /* if not significant: infinite if no difference could be, NaN if unknown */
    uint32_t wins;     /* data sets on whose folds a is significantly the better */
    uint32_t losses;
    bool significant;
    bool lacks_resamples; /* so few were drawn that no p-value could be significant */
} Pair;

typedef struct RankInterval {
    size_t rank;      /* 1 and the count of better models, so tied models share a rank */
    size_t rank_low;  /* the interval for the true rank; */
    size_t rank_high; /* it holds every place that a tie spans */
    bool may_be_best; /* it is not shown to be worse than any model */
} RankInterval;

typedef struct Comparison Comparison;

/* One benchmark of a suite, or one data set's folds. */
typedef struct Part {
    const char *name;
    const Comparison *within; /* NULL if the models have no scores in common there */
    size_t count; /* of items or folds; 0 if the leading pair could not be compared there */
    Pair pair;    /* the whole's leading pair */
} Part;

/* The leading pair with one data set, benchmark or cluster left out at a time. */
typedef struct Fragility {
    const char *unit; /* what is left out; NULL if nothing can be */
    size_t unit_count;
    size_t tested;
    TextList decisive; /* those without which the conclusion changes */
    const char *most_influential;
    double gain_without; /* the leader's lead without that one */
} Fragility;

/* How a model fares against one rival, from the best outcome to the worst. */
typedef enum GateOutcome { GATE_MET, GATE_NOT_MET, GATE_LACKS_RESULTS } GateOutcome;

/* The results that a gated model lacks, and those of the rival that lacks most. */
typedef struct Shortfall {
    size_t own;
    size_t of_rival;
    const char *rival;
} Shortfall;

/* One requirement, judged by the rival against which it fares worst. */
typedef struct Requirement {
    bool must_be_better;
    Pair hardest; /* a is the model that is judged */
    GateOutcome outcome;
    Shortfall shortfall;
    size_t rival_count;
} Requirement;

struct Comparison {
    /* The caller gives these, and may give `means`, on all the tasks. */
    const CompareOptions *options;
    Arena *lasting; /* where the pairs go, since a report reads them only as it is written */

    const Results *results; /* NULL in a run */
    const Scores *lead;     /* which of the results' scores are compared; NULL for predictions */
    Scores unmatched;       /* before the tasks that some model lacks were left out */
    double level;
    Scores scores;       /* one repeat; gaps only if unpaired; no values for a metric of all rows */
    ComparisonData data; /* it borrows `scores`, so a Comparison is never copied */
    const Method *test;
    size_t baseline;

    const Estimate *means; /* by model */
    const int32_t *order;  /* the models, best first: by mean rank or by mean */
    bool *is_copy; /* by model: its scores repeat an earlier one's, so text passes over it */
    size_t copy_count;
    const double *mean_ranks;     /* by model; NULL without paired values */
    RankInterval *rank_intervals; /* by model; NULL for two models */
    const char *omnibus_name;     /* NULL if there is none */
    Friedman omnibus;
    double critical_difference;

    Pair *pairs; /* in input order: (0, 1), (0, 2), ... (1, 2), ...; or only the baseline's */
    size_t pair_count;
    size_t significant_count;
    size_t better_count; /* of models that are shown to beat the baseline */
    size_t leading[2];   /* the best two, or the baseline and the best other; the better first */
    size_t leading_counts[2]; /* of their scores, if unpaired */

    Part *parts;
    size_t part_count;
    const Method *fold_test; /* if the parts are data sets, the test within each */
    Fragility fragility;
    Requirement requirements[2];
    size_t requirement_count;
    bool lacks_results; /* some model does; set only with a requirement */
};

/* Refuses flags that no input could satisfy. */
MUST_USE Status compare_check_options(Context *context, const CompareOptions *options);

/* Refuses what would be refused of scores of this shape, so that a run can do so before it trains.
 * The values are not read; a single task stands for rows that are yet to be predicted. */
MUST_USE Status compare_check_shape(Context *context, const Scores *shape,
                                    const CompareOptions *options);

/* Whether --test names a test for independent samples, or --unpaired is given. */
bool compare_is_unpaired(const CompareOptions *options);

/* Whether --test names one that needs the learners to be trained on halves of the rows. */
bool compare_needs_halves(const CompareOptions *options);

/* These fill in a comparison of two models or more. `metric` is for predictions; with results it
 * may be NULL, for their default. */
MUST_USE Status comparison_of_scores(Context *context, const Scores *scores,
                                     Comparison *comparison);
MUST_USE Status comparison_of_predictions(Context *context, const Predictions *sets, size_t count,
                                          const Metric *metric, Comparison *comparison);
MUST_USE Status comparison_of_results(Context *context, const Results *results,
                                      const Metric *metric, Comparison *comparison);

/* The rest are their steps. */

/* --test, or else what --rope implies, or else NULL. */
const char *requested_test(const CompareOptions *options);

/* "friedman" or "cochran" if --test names that test of all models at once; else NULL. The pairs
 * then get their default test. */
const char *requested_omnibus(const CompareOptions *options);

/* Refuses a requested omnibus test that the ranked comparison could not have. */
MUST_USE Status check_omnibus(Context *context, const Comparison *comparison);
unsigned requested_abilities(const CompareOptions *options); /* 0 if none is requested */

/* Sets `*model` to NO_MODEL for a NULL name, and refuses one that is no model's. */
MUST_USE Status find_model(Context *context, const Scores *scores, const char *flag,
                           const char *name, size_t *model);

/* Refuses a gate that would rest on an assumed direction, and one model left by another's blanks.
 */
MUST_USE Status check_against_results(Context *context, const Results *results,
                                      const CompareOptions *options);
MUST_USE Status check_against_scores(Context *context, const Scores *scores,
                                     const CompareOptions *options);

/* Each model's estimate, just as `assay score` gives it. */
MUST_USE Status means_on_test_set(Context *context, const Predictions *pooled, const Metric *metric,
                                  const CompareOptions *options, const Estimate **means);
MUST_USE Status means_over_folds(Context *context, const Predictions *predictions,
                                 const Metric *metric, const CompareOptions *options,
                                 const Estimate **means);

/* Fills in the mean ranks, and the test of all models at once. It needs the means. */
MUST_USE Status find_mean_ranks(Context *context, Comparison *comparison);

/* Fills in the order, the leading pair, and the means unless the caller has given them. */
MUST_USE Status comparison_order(Context *context, Comparison *comparison);

/* Predictions on different rows or folds, as one table of scores with gaps. */
MUST_USE Status scores_side_by_side(Context *context, const Scores *each, size_t count,
                                    Scores *apart);

/* Finds one pair's p-value, on any thread. */
typedef Status (*PairFunction)(Context *context, const void *shared, Pair *pair, double *p);

MUST_USE Status comparison_each_pair(Context *context, const Comparison *comparison,
                                     PairFunction function, const void *shared,
                                     const double **adjusted);

/* Tests the pairs and ranks the models, given `scores` and the first part of `data`. */
MUST_USE Status comparison_test(Context *context, Comparison *comparison);

/* The pair of two models in either order, one of which is the baseline if there is one. All but its
 * statistic follows that order. */
Pair comparison_pair(const Comparison *comparison, size_t a, size_t b);

/* Whether a result stands out, when its p-value must be below `threshold`. */
bool result_is_decisive(const Inference *result, double threshold, double level);

/* What an unadjusted p-value must be below for `found` + 1 pairs to be significant. */
double comparison_threshold(const Comparison *comparison, size_t found);

/* Each of these adds to a comparison whose pairs are tested. */
MUST_USE Status comparison_rank(Context *context, Comparison *comparison);
MUST_USE Status comparison_fragility(Context *context, Comparison *comparison);
MUST_USE Status comparison_gate(Context *context, Comparison *comparison);
MUST_USE Status compare_within_datasets(Context *context, const Scores *with_folds,
                                        const CompareOptions *options, Comparison *comparison);
MUST_USE Status compare_within_benchmarks(Context *context, Comparison *comparison);

/* 0 unless the scores are those of a suite of two or more. */
static inline size_t suite_size(const Comparison *comparison) {
    const size_t count =
        comparison->lead != NULL ? scores_benchmark_count(comparison->results->scores) : 0;
    return count > 1 ? count : 0;
}

static inline bool has_passed(const Requirement *requirement) {
    return requirement->outcome == GATE_MET;
}

static inline const char *task_name(Arena *arena, const Scores *scores, size_t task) {
    return scores->tasks != NULL ? scores->tasks[task]
                                 : phrase(arena, "%s %zu", scores_task_noun(scores), task + 1);
}

static inline IntervalOptions interval_options_of(const CompareOptions *options) {
    return (IntervalOptions){.method = options->interval, .resamples = options->resamples};
}

static inline Pair leading_pair(const Comparison *comparison) {
    return comparison_pair(comparison, comparison->leading[0], comparison->leading[1]);
}

/* Whether the test's evidence, strong or weak, is that a is the better. */
static inline bool pair_favours_a(const Comparison *comparison, const Pair *pair) {
    return comparison->scores.scale.lower_is_better ? pair->result.direction < 0
                                                    : pair->result.direction > 0;
}

/* The pair's tested difference, turned so that above 0 means that a is the better. */
Estimate pair_gain(const Comparison *comparison, const Pair *pair);

/* The pair's posterior, turned so that "greater" means better. */
Posterior pair_posterior(const Comparison *comparison, const Pair *pair);

static inline bool is_bayesian(const Method *test) {
    return (test->abilities & GIVES_POSTERIOR) != 0;
}

/* Whether --adjust changes the p-values. */
static inline bool is_adjusted(const Comparison *comparison) {
    return comparison->pair_count > 1 && comparison->options->adjust != ADJUST_NONE &&
           !(comparison->test->abilities & (ADJUSTS_ITSELF | GIVES_POSTERIOR));
}

static inline bool has_paired_values(const Comparison *comparison) {
    return comparison->scores.values != NULL && !comparison->data.unpaired;
}

/* Data sets differ in scale, so unless a test of the mean is named, one set cannot decide. */
static inline bool orders_by_rank(const Comparison *comparison) {
    const Method *test = comparison->test;
    return comparison->scores.task_kind == TASK_DATASET &&
           ((test->abilities & GIVES_SHIFT) || test->critical_difference != NULL);
}

static inline bool has_friedman(const Comparison *comparison) {
    return comparison->omnibus_name != NULL && comparison->scores.task_kind == TASK_DATASET;
}

#endif
