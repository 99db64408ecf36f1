/* A learner of the caller's own, evaluated on the same splits as the built-in ones. */
#ifndef ASSAY_LEARNER_H
#define ASSAY_LEARNER_H

#include "core.h"
#include "table.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One job of training and predicting. */
typedef struct assay_trial {
    const char *dataset;
    uint64_t seed; /* the same for this split at any thread count */

    /* Column by column, over all of the data set's rows. A nominal value is its level's index, and
     * a missing value is NaN. */
    size_t row_count;
    size_t feature_count;
    const char *const *feature_names;
    const double *const *features;
    const size_t *level_counts;            /* 0 for a numeric feature */
    const char *const *const *level_names; /* by feature, then level; NULL for a numeric feature */

    const char *target_name;
    size_t class_count; /* 0 for regression */
    const char *const *class_names;

    size_t training_count;
    const int32_t *training_rows;   /* a bootstrap sample repeats rows */
    const double *training_targets; /* for each training row, its value or its class's index */
    const double *training_weights; /* for each training row; NULL if rows have no weights */

    size_t test_count;
    const int32_t *test_rows;

    /* By test row, and -1 on entry. The callback may set a row's class here, if that is not the
     * likeliest one or if it leaves all of the row's probabilities unset. */
    int32_t *predicted_classes;

    /* For a learner that keeps its own copy of the data. A spare column has no role but is no
     * feature either, such as free text. */
    const char *source;         /* the table's name, or the file's path */
    const int32_t *source_rows; /* each row's place in its own table, since some may be left out */
    size_t held_out_count;      /* the rows of "test-data", which come last */
    size_t spare_count;
    const char *const *spare_names;

    /* By row of the data set, for a learner that splits its training rows; NULL if there are none.
     * With times, the training rows and the test rows each come earliest first. */
    const int32_t *groups; /* codes from 0 */
    const double *times;

    /* Only for a learner that accepts it. If it is not NULL it has all of the features, and the
     * four arrays that describe them above are NULL. */
    const assay_sparse *sparse;

    /* By test row, and NaN on entry. Of two classes, a learner without probabilities may set here,
     * beside each row's class, a score that is higher for the second class. */
    double *margins;

    int classes_suffice; /* nothing will read probabilities or margins */
} assay_trial;

/* The value, as typed, that the option "over" gives the parameter `name` in this trial, or NULL if
 * it gives none. `trial` is the callback's own pointer, not a copy. A trial fails if its learner
 * never asks for the parameter that is being varied. */
ASSAY_API const char *assay_trial_setting(const assay_trial *trial, const char *name);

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
