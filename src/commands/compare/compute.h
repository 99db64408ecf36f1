/* Which differences between models are real: the options, the findings, and the steps between. */
#ifndef ASSAY_COMMANDS_COMPARE_COMPUTE_H
#define ASSAY_COMMANDS_COMPARE_COMPUTE_H

#include "base/number.h"
#include "commands/shared/inference.h"
#include "commands/shared/model_estimates.h"
#include "data/aggregate.h"
#include "infer/adjust.h"
#include "infer/gaps.h"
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
    bool is_sequential;
    bool drop_missing;    /* a gate may pass although results are missing */
    bool needs_subgroups; /* nothing else would make use of --by */
    const char *price;    /* what the scores' prices are of, or NULL */
    const char *interval; /* for each model's mean; NULL for the default */

    /* With --by, where a run gives scores by fold: the predictions behind them, and their metric.
     */
    const Predictions *rows;
    const Metric *metric;
} CompareOptions;

typedef struct Pair {
    size_t a;
    size_t b;
    Inference result;
    double p_adjusted;
    double detectable; /* if not significant: infinite if no difference could be, NaN if unknown */
    uint32_t wins; /* items where a is the better, or data sets on whose folds it is shown to be */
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

/* One task of a suite, one data set's folds, or one subgroup. */
typedef struct Part {
    const char *name;
    const char *group; /* of a member: the task of the suite that it is in */
    bool is_subgroup;
    size_t subgroup;     /* its code */
    const Scores *given; /* of a task: its scores as they were read */
    Comparison *within;  /* NULL if the models have no scores in common there */
    bool has_focus;      /* the whole's pair in focus was compared there, as `pair` */
    Pair pair;
    struct Part *members; /* of a group of tasks, for a gate; their pairs are not tested */
    size_t member_count;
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
typedef enum GateOutcome {
    GATE_MET,
    GATE_INCONCLUSIVE,
    GATE_LOSS_SHOWN,
    GATE_LACKS_RESULTS
} GateOutcome;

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
    double items_needed; /* to meet it four times in five, if it is inconclusive; else NaN */

    /* The parts that are shown to have lost more than the tolerance, and the one that lost most. If
     * there are none, that is one that lost more and cannot be tested, or NULL. */
    TextList failed_parts;
    const Part *worst_part;
    Pair worst_pair; /* within it */
} Requirement;

struct Comparison {
    /* The caller gives these, and may give `means`, on all the tasks. */
    const CompareOptions *options;
    Arena *lasting; /* where the pairs go, since a report reads them only as it is written */

    const Results *results;          /* NULL in a run */
    const ModelEstimates *estimates; /* in place of scores by task, or NULL */
    const struct Sequence *sequence; /* that they come from, or NULL */
    const Scores *lead; /* which of the results' scores are compared; NULL for predictions */
    Scores unmatched;   /* before the tasks that some model lacks were left out */
    double level;
    Scores scores;       /* one repeat; gaps only if unpaired; no values for a metric of all rows */
    ComparisonData data; /* it borrows `scores`, so a Comparison is never copied */
    const Method *test;
    size_t baseline;
    size_t hub; /* the baseline, or another model if only its pairs are tested; else NO_MODEL */

    const Estimate *means; /* by model */
    const int32_t *order;  /* the models, best first: by mean rank or by mean */
    bool *is_copy; /* by model: its scores repeat an earlier one's, so text passes over it */
    size_t copy_count;
    const double *mean_ranks;     /* by model; NULL without paired values */
    RankInterval *rank_intervals; /* by model; NULL for two models */
    const char *omnibus_name;     /* NULL if there is none */
    Friedman omnibus;
    double critical_difference;

    Pair *pairs; /* in input order: (0, 1), (0, 2), ... (1, 2), ...; or only the hub's */
    size_t pair_count;
    size_t significant_count;
    size_t family_size;  /* the tests that are adjusted for together; for a part, all the parts' */
    size_t family_found; /* how many of those are significant */
    bool counts_flips;   /* a pair's wins and losses are of items */
    size_t better_count; /* of models that are shown to beat the baseline */
    size_t leading[2];   /* the best two, or the baseline and the best other; the better first */
    size_t focus[2]; /* the model whose gain or loss is told, and the one that it is set against */
    size_t focus_counts[2]; /* of their scores, if unpaired */

    SuiteAverage average;
    const double *prices;    /* by model, the mean of a run; NULL without --price */
    const bool *on_frontier; /* by model: none is as cheap and as good, and better at either */

    Part *parts; /* any subgroups come last */
    size_t part_count;
    const Method *fold_test; /* if the parts are data sets, the test within each */
    const Predictions *rows; /* as they were given, if they have subgroups; else NULL */
    const Metric *metric;    /* of those */
    GapTest gaps; /* of the difference in focus, between subgroups; without `gaps` if it has none */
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

/* Whether the options ask to take leave-one-out's rows as one test set. */
bool compare_tests_rows(const CompareOptions *options);

/* These fill in a comparison of two models or more. `metric` is for predictions; with results it
 * may be NULL, for their default. */
MUST_USE Status comparison_of_scores(Context *context, const Scores *scores,
                                     Comparison *comparison);
MUST_USE Status comparison_of_predictions(Context *context, const Predictions *sets, size_t count,
                                          const Metric *metric, Comparison *comparison);
MUST_USE Status comparison_of_results(Context *context, const Results *results,
                                      const Metric *metric, Comparison *comparison);

MUST_USE Status comparison_of_estimates(Context *context, const ModelEstimates *estimates,
                                        Comparison *comparison);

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

MUST_USE Status check_against_estimates(Context *context, const ModelEstimates *estimates,
                                        const CompareOptions *options);
MUST_USE Status check_against_totals(Context *context, const Scores *scores,
                                     const CompareOptions *options);

/* Each model's estimate, just as `assay score` gives it. */
MUST_USE Status means_on_test_set(Context *context, const Predictions *pooled, const Metric *metric,
                                  const CompareOptions *options, const Estimate **means);
MUST_USE Status means_over_folds(Context *context, const Predictions *predictions,
                                 const Metric *metric, const CompareOptions *options,
                                 const Estimate **means);

/* Fills in the mean ranks, and the test of all models at once. It needs the means. */
MUST_USE Status find_mean_ranks(Context *context, Comparison *comparison);

/* Whether two models tie in what they are ordered by. */
bool models_are_level(const Comparison *comparison, size_t a, size_t b);

/* Fills in the order, the leading pair, and the means unless the caller has given them. */
MUST_USE Status comparison_order(Context *context, Comparison *comparison);

/* Predictions on different rows or folds, as one table of scores with gaps. */
MUST_USE Status scores_side_by_side(Context *context, const Scores *each, size_t count,
                                    Scores *apart);

/* Given `scores` and the first part of `data`, chooses the test and orders the models. */
MUST_USE Status comparison_prepare(Context *context, bool is_part, Comparison *comparison);

/* Then tests the pairs of one comparison or of several, adjusts for all of them together, and ranks
 * the models. `passed_over` counts tests that the choice of a hub spared, which count as made. */
MUST_USE Status comparisons_test(Context *context, Comparison *const *family, size_t count,
                                 size_t passed_over);

/* Both steps, for a comparison on its own. */
MUST_USE Status comparison_test(Context *context, Comparison *comparison);

/* Tests a - b afresh, at the context's level. */
MUST_USE Status comparison_test_pair(Context *context, const Comparison *comparison, Pair *pair);

/* The pair of two models in either order, untested unless one is the hub or there is none. All but
 * its statistic follows that order. */
Pair comparison_pair(const Comparison *comparison, size_t a, size_t b);

/* Whether a result stands out, when its p-value must be below `threshold`. */
bool result_is_decisive(const Inference *result, double threshold, double level);

/* What an unadjusted p-value must be below for `found` + 1 pairs to be significant. */
double comparison_threshold(const Comparison *comparison, size_t found);

/* Each of these adds to a comparison whose pairs are tested. */
MUST_USE Status comparison_rank(Context *context, Comparison *comparison);
MUST_USE Status comparison_fragility(Context *context, Comparison *comparison);
MUST_USE Status comparison_frontier(Context *context, Comparison *comparison);
MUST_USE Status compare_within_datasets(Context *context, const Scores *with_folds,
                                        const CompareOptions *options, Comparison *comparison);

/* Within a suite's tasks, and within subgroups. `rows` are the predictions, and NULL for scores. */
MUST_USE Status compare_within_parts(Context *context, const Predictions *rows,
                                     Comparison *comparison);

/* And these, in turn, to one that has its parts. */
MUST_USE Status comparison_gate(Context *context, Comparison *comparison);
void comparison_focus(Comparison *comparison);
MUST_USE Status comparison_gaps(Context *context, Comparison *comparison);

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

static inline Pair focus_pair(const Comparison *comparison) {
    return comparison_pair(comparison, comparison->focus[0], comparison->focus[1]);
}

static inline bool is_of_totals(const Comparison *comparison) {
    return comparison->scores.totals != NULL;
}

/* Whether the models are known by totals that allow no test. */
static inline bool lacks_errors(const Comparison *comparison) {
    return is_of_totals(comparison) && comparison->family_size == 0;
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
    return comparison->family_size > 1 && comparison->options->adjust != ADJUST_NONE &&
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
