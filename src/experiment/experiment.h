/* An experiment: every learner on every split of every data set. Predictions are scored as they are
 * made and then dropped, unless the plan or a metric pools them. */
#ifndef ASSAY_EXPERIMENT_EXPERIMENT_H
#define ASSAY_EXPERIMENT_EXPERIMENT_H

#include "data/refits.h"
#include "experiment/kept_predictions.h"
#include "experiment/prediction_file.h"
#include "experiment/trial_cache.h"
#include "experiment/tuning.h"
#include "infer/split_values.h"

/* The sizes of a split, for those who read its scores elsewhere. */
typedef struct SplitSummary {
    size_t repeat;
    size_t fold;
    size_t training_rows; /* distinct */
    size_t test_rows;
} SplitSummary;

/* What one learner did on one data set. Each setting of a grid also has a record, of the first
 * metric alone, which shows what choosing among them on the test rows would have claimed. */
typedef struct Record {
    PreparedLearner learner;
    const LearnerCache *cache; /* NULL without a store */
    MetricList metrics;
    SplitValues splits;       /* NaN where undefined or not needed */
    Complexity *complexities; /* by split; NULL for a grid's setting */
    double *pooled_outputs;   /* [row][output], where the plan pools */
    bool *is_done;            /* by split: a shortcut gave its outputs. NULL without a shortcut */
    KeptTrial *fold_outputs;  /* by split, while the run lasts, if a metric pools its folds */
    size_t failed_splits;

    /* Its jobs do those of so many records, from itself on. It is 0 if an earlier record's do. */
    size_t sibling_count;
    const void *const *sibling_settings;

    const struct Record
        *refit;            /* on the run's `refit_splits`; NULL if there is none, or it failed */
    double *nested_values; /* in place of `splits` in a nested run, as in ModelRefits */
    double *nested_influence;

    /* Of the resubstitution: one model, tested on the rows that it was trained on. */
    double *apparent_values; /* by metric */
    double *no_information;  /* by metric, for the .632+ estimator */
    Complexity whole_complexity;
    Choice whole_choice;
    bool training_failed;

    /* For the optimism correction: each split's model on its training rows, and on all rows. */
    SplitValues on_sample;
    SplitValues on_all_rows;
    const LearnerCache *all_rows_cache;

    /* With a grid. */
    Choice *choices;               /* by split */
    const struct Record *settings; /* by candidate */
} Record;

/* One data set's part of an experiment. */
typedef struct DatasetRun {
    Dataset dataset;
    Splits splits;
    const Splits *whole_splits; /* the plan's own, which `splits` are or were made from */
    const char *variant;        /* how they were made, for a store; NULL for the plan's own */
    SplitSummary *summaries;    /* by split */
    bool *is_tested;            /* by row, where the plan pools */
    Record *records;            /* by learner, and then those of the grids' settings */
    size_t record_count;

    Refits refits; /* their kind and folds, but no model's */
    Splits refit_splits;
    const Refits *nested; /* the parent's, if this run is its nested refit */

    /* A run that is derived from this one borrows its learners, and only scores them by split. */
    const struct DatasetRun *parent;
} DatasetRun;

/* All that a command that trains is given. */
typedef struct Study {
    const Spec *learners; /* at least one; any may have a grid */
    size_t learner_count;
    Dataset *datasets; /* by input, and all of one problem */
    size_t dataset_count;
    Spec plan;          /* for splits_make */
    MetricList metrics; /* those asked for, or the problem's usual ones */
    Tuning tuning;      /* for prepared_learner_open */
} Study;

typedef struct FailureLog FailureLog;

typedef struct Experiment {
    const char *stage; /* for the progress bar */
    DatasetRun *runs;
    size_t run_count;
    const Spec *learners;
    size_t learner_count;
    MetricList metrics;
    const Tuning *tuning;
    const Spec *plan;
    TrialCache *cache;       /* may be NULL; the caller closes it */
    bool is_frugal;          /* the caller's own learners do no work that the metrics do not need */
    bool needs_split_values; /* even where the plan pools */
    PredictionFile *prediction_file;   /* may be NULL */
    KeptPredictions *kept_predictions; /* may be NULL; its models are by run, then learner */
    KeptPredictions *fold_memory;      /* holds the records' `fold_outputs` */
    FailureLog *failures;              /* if NULL, any failure ends the experiment */
} Experiment;

bool has_resubstitution(const Experiment *experiment, const DatasetRun *run, size_t record);

/* A run for each of the study's data sets, with its splits. The study is borrowed. */
MUST_USE Status experiment_open(Context *context, const Study *study, Experiment *experiment);

/* The learners of a finished experiment, to be scored on other splits of the same data sets. The
 * caller gives each run its `splits` and `variant`. */
MUST_USE Status experiment_derive(Arena *arena, const Experiment *parent, const char *stage,
                                  Experiment *derived);

/* Has the experiment keep its predictions there, unless `kept` is NULL or they are too many. */
MUST_USE Status experiment_keep_predictions(Experiment *experiment, KeptPredictions *kept);

/* Checks that each learner can do each data set, then trains and fills in the records. */
MUST_USE Status experiment_run(Context *context, Experiment *experiment);

static inline bool run_pools(const DatasetRun *run) {
    return run->splits.combination == COMBINE_POOLED;
}

static inline bool run_is_bootstrapped(const DatasetRun *run) {
    return !run_pools(run) && run->splits.combination != COMBINE_MEAN;
}

static inline bool run_measures_optimism(const DatasetRun *run) {
    return run->splits.combination == COMBINE_OPTIMISM && run->parent == NULL;
}

static inline size_t run_split_count(const DatasetRun *run) {
    return run->splits.resampling.split_count;
}

static inline bool run_leaves_one_out(const DatasetRun *run) {
    return run_pools(run) && run_split_count(run) > 1;
}

/* It leaves out one of so few groups that its own splits serve as the refits. */
static inline bool run_is_own_refit(const DatasetRun *run) {
    return run->refits.kind == REFITS_IN_FOLDS && run->dataset.groups != NULL &&
           groups_are_folds(run_split_count(run));
}

static inline Resampling run_refit_resampling(const DatasetRun *run) {
    return (run_is_own_refit(run) ? run->splits : run->refit_splits).resampling;
}

static inline const double *run_values(const DatasetRun *run, size_t learner, size_t metric) {
    return run->records[learner].splits.values + metric * run_split_count(run);
}

/* Whether the test rows had a part in making the record's models. */
bool record_is_optimistic(const DatasetRun *run, const Record *record);

/* A learner's predictions on the one test set of a plan that pools. */
MUST_USE Status record_predictions(Context *context, const DatasetRun *run, const Record *record,
                                   ModelPredictions *predictions);

/* Measures the metrics that pool folds, once all the record's splits are done. */
MUST_USE Status record_pool_folds(Context *context, const DatasetRun *run, Record *record);

/* The mean over splits of each count. */
Complexity record_mean_complexity(const DatasetRun *run, const Record *record);

#endif
