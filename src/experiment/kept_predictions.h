/* A run's predictions of its test rows, kept in memory for the calling program. */
#ifndef ASSAY_EXPERIMENT_KEPT_PREDICTIONS_H
#define ASSAY_EXPERIMENT_KEPT_PREDICTIONS_H

#include <pthread.h>

#include "plan/plan.h"

/* A trial that failed has no rows. */
typedef struct KeptTrial {
    Rows test;
    const double *outputs; /* target_width() for each row */
} KeptTrial;

/* One learner's on one data set. */
typedef struct KeptModel {
    const char *name;
    const Dataset *dataset; /* without its features */
    Resampling resampling;
    bool is_pooled;
    KeptTrial *trials; /* by split */
} KeptModel;

/* Start with `arena` and `most_bytes`. Nothing in it is borrowed. */
typedef struct KeptPredictions {
    Arena *arena;
    size_t most_bytes;
    pthread_mutex_t lock; /* of the arena, while trials are added */
    KeptModel *models;
    size_t count;
    size_t capacity;
} KeptPredictions;

/* About how many bytes one learner's would take. */
double kept_predictions_size(const Dataset *dataset, Resampling resampling);

/* Adds a model for each learner, all on one copy of the data set. */
MUST_USE Status kept_predictions_expect(KeptPredictions *kept, const Dataset *dataset,
                                        const Splits *splits, const Spec *learners, size_t count);

/* Both are safe from several threads. */
MUST_USE Status kept_trial_copy(KeptPredictions *kept, size_t width, KeptTrial given,
                                KeptTrial *copy);
MUST_USE Status kept_predictions_add(KeptPredictions *kept, size_t model, size_t split, Rows test,
                                     const double *outputs);

/* All of a model's trials, end to end. */
typedef struct JoinedTrials {
    size_t count;
    int32_t *rows;
    double *outputs;
    double *repeats;
    double *folds;
    double *ids;
} JoinedTrials;

MUST_USE Status join_trials(Arena *arena, const KeptModel *model, JoinedTrials *joined);

/* The columns that --save-predictions writes, with `score` where a model gave only margins. They
 * borrow the names of `model`. */
MUST_USE Status kept_model_table(Arena *arena, const KeptModel *model, Table *table);

#endif
