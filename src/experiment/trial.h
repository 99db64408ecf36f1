/* A trial: one learner trained on some rows and tested on others. */
#ifndef ASSAY_EXPERIMENT_TRIAL_H
#define ASSAY_EXPERIMENT_TRIAL_H

#include "learn/learner.h"
#include "metric/metric.h"
#include "plan/plan.h"

typedef enum Selection { SELECT_BEST, SELECT_ONE_STANDARD_ERROR } Selection;

/* How a grid's setting is chosen. tuning_open makes one. */
typedef struct Tuning {
    const Metric *metric;
    Selection selection;
    const Spec *inner_plans; /* the first that a training set allows is used */
    size_t inner_plan_count;
    bool plan_was_given;
} Tuning;

typedef struct Partitions {
    const struct Partition *by_repeat;
    size_t repeats; /* 0 if there are none */
    size_t folds;
} Partitions;

/* A learner made ready for one data set. */
typedef struct PreparedLearner {
    const Dataset *dataset;
    const Spec *spec;
    const void *prepared;
    const Tuning *tuning;               /* this and the next are NULL without a grid */
    struct PreparedLearner *candidates; /* by setting of the grid */
    bool has_scaled_weights;            /* its data set is a copy, whose weights average 1 */
    bool classes_suffice;               /* nothing will read its probabilities */
    Partitions partitions;
    Siblings *siblings; /* only in a copy that is made for one trial */
} PreparedLearner;

static inline PreparedLearner among_siblings(const PreparedLearner *learner, Siblings *siblings) {
    PreparedLearner copy = *learner;
    copy.siblings = siblings;
    return copy;
}

/* Refuses a learner that cannot do the data set. `tuning` is borrowed, and needed for a grid. */
MUST_USE Status prepared_learner_open(Context *context, Dataset *dataset, const Spec *learner,
                                      const Tuning *tuning, PreparedLearner *prepared);

/* Whether the learner gets its rows by time, and that is not their order in the data set. */
bool learner_reorders_rows(const PreparedLearner *learner);

/* Refuses training rows that all have weight 0. */
MUST_USE Status refuse_weightless(Context *context, const Dataset *dataset, Rows training);

/* What tuning chose in one training set. */
typedef struct Choice {
    size_t candidate; /* an index into the grid; 0 without one */
    double score;     /* its score inside the training set; NaN if there is none */
} Choice;

typedef struct Fitted {
    const PreparedLearner *learner; /* the one given or, of a grid, the chosen candidate */
    const void *model;              /* in the context's arena */
    Choice choice;
} Fitted;

/* Trains a model of a learner without a grid. `replicate` picks the random streams. */
MUST_USE Status untuned_fit(Context *context, const PreparedLearner *learner, Rows training,
                            size_t replicate, Fitted *fitted);

/* The model's outputs: target_width() for each row. */
MUST_USE Status fitted_predict(Context *context, const Fitted *fitted, Rows test,
                               const double **outputs);

/* All NaN for a model that assay cannot see. Models of different kinds share `parameters`. */
Complexity fitted_complexity(const Fitted *fitted);

/* All that is kept of a trial. */
typedef struct Trial {
    const double *outputs; /* for the test rows */
    Choice choice;
    Complexity complexity;
} Trial;

/* Fits a learner without a grid, predicts the test rows and drops the model. */
MUST_USE Status untuned_trial(Context *context, const PreparedLearner *learner, const Split *split,
                              size_t replicate, Trial *trial);

/* Whether trial_shortcut applies: split i leaves out the i-th of `row_count` rows and no other, and
 * the learner has a shortcut and no grid. */
bool trial_has_shortcut(const PreparedLearner *learner, const Splits *splits, size_t row_count);

/* Each row's leave-one-out prediction, without refitting. The caller refits for those left undone.
 */
MUST_USE Status trial_shortcut(Context *context, const PreparedLearner *learner, Rows rows,
                               double *outputs, bool *is_done);

/* Sets a model's outputs for `test` beside the truth. The result borrows `outputs`. */
MUST_USE Status trial_predictions(Context *context, const PreparedLearner *learner, Rows test,
                                  const double *outputs, ModelPredictions *predictions);

/* Why a learner failed, for a run that goes on without it. */
typedef struct LearnerFailure {
    Arena arena;
    const char *cause;
    const char *last_lines; /* of standard error; "" if there were none */
} LearnerFailure;

/* Fails with ASSAY_LEARNER_FAILED, and fills in the context's `failure`. */
MUST_USE Status learner_failed(Context *context, const Dataset *dataset, const char *learner,
                               const char *cause, TextList last_lines);

/* The learner has failed if it gave only classes, and a metric needs more. */
MUST_USE Status trial_check_predictions(Context *context, const PreparedLearner *learner,
                                        const ModelPredictions *predictions, MetricList metrics);

/* Refuses a metric that no learner's outputs on this data set could give. */
MUST_USE Status trial_check_metrics(Context *context, const Dataset *dataset, MetricList metrics);

#endif
