/* An experiment: every learner on every split of every data set. Predictions are scored as they are
 * made and then dropped, unless the plan pools them. */
#ifndef ASSAY_EXPERIMENT_EXPERIMENT_H
#define ASSAY_EXPERIMENT_EXPERIMENT_H

#include "experiment/prediction_file.h"
#include "experiment/trial_cache.h"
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
    size_t failed_splits;
    const double *half_values; /* of the first metric, by split of `half_splits`; may be NULL */

    /* Of the model that gives the training figure. */
    double *training_values; /* by metric: on the rows that it was trained on */
    double *no_information;  /* by metric, for the .632+ estimator */
    Complexity whole_complexity;
    Choice whole_choice;
    bool training_failed;

    /* With a grid. */
    Choice *choices;               /* by split */
    const struct Record *settings; /* by candidate */
} Record;

/* One data set's part of an experiment. */
typedef struct DatasetRun {
    Dataset dataset;
    Splits splits;
    const Splits *whole_splits; /* if `splits` were cut down from these; else NULL */
    const char *variant;        /* says how they were, as in CachedDataset */
    SplitSummary *summaries;    /* by split */
    bool *is_tested;            /* by row, where the plan pools */
    Record *records;            /* by learner, and then those of the grids' settings */
    size_t record_count;

    /* For the split-half test. A run that is run on another's `half_splits` has that one as
     * `halved`, and gives its learners' scores alone. */
    Splits half_splits;
    const struct DatasetRun *halved;
} DatasetRun;

typedef struct FailureLog FailureLog;

typedef struct Experiment {
    DatasetRun *runs; /* the caller fills in each `dataset` and `splits` */
    size_t run_count;
    const Spec *learners;
    size_t learner_count;
    MetricList metrics;
    const Tuning *tuning;
    const Spec *plan;
    TrialCache *cache;               /* may be NULL; the caller closes it */
    bool needs_split_values;         /* even where the plan pools */
    PredictionFile *prediction_file; /* may be NULL */
    FailureLog *failures;            /* if NULL, any failure ends the experiment */
} Experiment;

/* Checks that each learner can do each data set, then trains and fills in the records. */
MUST_USE Status experiment_run(Context *context, Experiment *experiment);

static inline bool run_pools(const DatasetRun *run) {
    return run->splits.combination == COMBINE_POOLED;
}

static inline bool run_is_bootstrapped(const DatasetRun *run) {
    return !run_pools(run) && run->splits.combination != COMBINE_MEAN;
}

static inline size_t run_split_count(const DatasetRun *run) {
    return run->splits.resampling.split_count;
}

static inline const double *run_values(const DatasetRun *run, size_t learner, size_t metric) {
    return run->records[learner].splits.values + metric * run_split_count(run);
}

#endif
