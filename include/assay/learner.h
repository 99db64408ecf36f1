/* A learner of the caller's own, evaluated on the same splits as the built-in ones. */
#ifndef ASSAY_LEARNER_H
#define ASSAY_LEARNER_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One job of training and predicting. The library owns it and all that it points to, for the
 * length of the callback; later releases may add fields at the end. */
typedef struct assay_trial {
    const char *dataset;
    uint64_t seed; /* the same for this split at any thread count */

    /* Column by column, over all of the data set's rows. A nominal value is its level's index, and
     * a missing value is NaN. */
    size_t feature_count;
    const char *const *feature_names;
    const double *const *features;
    const size_t *level_counts; /* 0 for a numeric feature */

    size_t class_count; /* 0 for regression */
    const char *const *class_names;

    size_t training_count;
    const int32_t *training_rows;   /* a bootstrap sample repeats rows */
    const double *training_targets; /* for each training row, its value or its class's index */
    const double *training_weights; /* for each training row; NULL if rows have no weights */

    size_t test_count;
    const int32_t *test_rows;

    /* For a learner that keeps its own copy of the data. */
    const char *source; /* the table's name, or the file's path */
    const char *target_name;
    size_t row_count;
    size_t held_out_count;      /* the rows of "test-data", which come last */
    const int32_t *source_rows; /* each row's place in its own table, since some may be left out */
    size_t spare_count;
    const char *const
        *spare_names; /* columns that have no role but are no features, such as text */

    const char *const *const *level_names; /* by feature, then level; NULL for a numeric feature */

    /* What "over" asks this trial to set, as typed; both are NULL without it. A learner that has no
     * such parameter must fail. */
    const char *parameter;
    const char *value;

    /* By test row, and -1 on entry. The callback may set a row's class here, if that is not the
     * likeliest one or if it leaves all of the row's probabilities unset. */
    int32_t *predicted_classes;
} assay_trial;

/* Trains on the trial's training rows and fills `outputs`, test row by test row: one value for
 * regression, else `class_count` probabilities that sum to 1. On failure it returns
 * ASSAY_LEARNER_FAILED, with the cause in error->message. It is called from several threads at once
 * unless the request's "threads" is 1. */
typedef assay_status (*assay_learner_callback)(void *user, const assay_trial *trial,
                                               double *outputs, assay_error *error);

#ifdef __cplusplus
}
#endif

#endif
