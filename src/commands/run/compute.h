/* What a finished experiment found. */
#ifndef ASSAY_COMMANDS_RUN_COMPUTE_H
#define ASSAY_COMMANDS_RUN_COMPUTE_H

#include "base/moments.h"
#include "commands/compare/compute.h"
#include "commands/score/scorecard.h"
#include "experiment/experiment.h"
#include "infer/bootstrap_632.h"
#include "infer/model_selection.h"

/* What tuning chose from one grid on one data set, and what choosing on the test rows would have.
 */
typedef struct GridResult {
    Merit *merits;        /* by candidate: held fixed, on the outer splits */
    size_t *times_chosen; /* by candidate */
    size_t best;          /* of the merits; SIZE_MAX if none is defined */
} GridResult;

/* One learner on one data set. */
typedef struct LearnerResult {
    const DatasetRun *run;
    const Record *record;
    Scorecard *card;
    BootstrapEstimates *bootstrap; /* by metric; NULL under any other plan */
    Moments finished_splits;       /* of the first metric */
    Complexity complexity;         /* the mean over splits */
    bool is_pareto_optimal;        /* in the first metric and the number of parameters */
    GridResult grid;               /* zeroed without one */
} LearnerResult;

/* One learner's means over the data sets. */
typedef struct LearnerMeans {
    Merit merit; /* its size is NaN for a model that assay cannot see */
    bool is_pareto_optimal;
    size_t pareto_count; /* the data sets on which it is */
} LearnerMeans;

typedef struct RunResults {
    const Experiment *experiment;
    Scorecards cards; /* this and the next are [run][learner] */
    LearnerResult *items;
    LearnerMeans *means;    /* by learner */
    const char *merit_name; /* of their scores: the first metric, or its relative form */
    size_t *finishers;      /* the learners that failed on no split, which alone are compared */
    size_t finisher_count;
    const Predictions *tested; /* the finishers', with --by on one data set; else NULL */
    bool tunes_on_validation;  /* the plan has a part for choosing settings */
} RunResults;

static inline LearnerResult *result_at(const RunResults *results, size_t run, size_t learner) {
    return &results->items[run * results->experiment->learner_count + learner];
}

/* Sets the cards, and each result's record and estimates. */
MUST_USE Status run_estimate(Context *context, const Experiment *experiment,
                             const IntervalOptions *options, RunResults *results);

/* After run_estimate: sets the rest. */
MUST_USE Status run_summarise(Context *context, RunResults *results);

/* And then: the finishers' subgroups, if the data sets have any. */
MUST_USE Status run_subgroups(Context *context, const IntervalOptions *intervals,
                              RunResults *results);

/* Over all the data sets. */
size_t count_failed_splits(const Experiment *experiment, size_t learner);

/* The finishers' predictions on the one test set of a plan that pools. */
MUST_USE Status run_predictions(Context *context, const RunResults *results,
                                Predictions *predictions);

/* The finishers' first metric: for one data set by fold, of its plan or its refits, or else by data
 * set. `means` gets their own estimates, where those are what is compared, and else NULL. */
MUST_USE Status run_scores(Context *context, const RunResults *results, Scores *scores,
                           const Estimate **means);

/* As CSV: a line for each data set, learner and split. */
MUST_USE Status run_save_scores(Context *context, const Experiment *experiment, OutputFile *file);

/* Whether the default test leaves the two leaders of one data set's folds undecided, and nested-cv
 * applies and might not. */
MUST_USE Status run_could_nest(Context *context, const RunResults *results, const Scores *scores,
                               bool *answer);

static inline bool run_compares_rows(const DatasetRun *run, const CompareOptions *options) {
    return run_pools(run) && (!run_leaves_one_out(run) || compare_tests_rows(options));
}

static inline bool is_baseline(const Spec *learner) {
    return learner->entry == catalog_lookup(&learner_catalog, "baseline");
}

/* The .632 estimators have no known variance, so such a run is compared out of the bag. */
static inline bool run_uses_632(const DatasetRun *run) {
    return run_is_bootstrapped(run) && run->splits.combination != COMBINE_OUT_OF_BAG;
}

#endif
