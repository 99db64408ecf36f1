/* A metric of the caller's own, which gets its intervals and tests by resampling. */
#ifndef ASSAY_METRIC_H
#define ASSAY_METRIC_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a metric reads of a model. All but the last are for a target of classes. */
typedef enum assay_metric_need {
    ASSAY_NEEDS_CLASSES = 0,
    ASSAY_NEEDS_SCORES = 1, /* of which only the order matters */
    ASSAY_NEEDS_PROBABILITIES = 2,
    ASSAY_NEEDS_VALUES = 3
} assay_metric_need;

/* One model's predictions for some rows, in no set order. */
typedef struct assay_metric_rows {
    size_t count;         /* at least 1 */
    const double *actual; /* each row's value, or its class's index */

    /* Row by row, `width` numbers each: a class's index, a value, or a score or probability for
     * each class. Of two classes, only the positive one's score or probability is given. */
    const double *outputs;
    size_t width;

    /* Never NULL, and all above 0. A row of weight 2 must count as two rows, since that is how
     * resamples, and many equal rows, are given. */
    const double *weights;

    size_t class_count; /* 0 for values */
    const char *const *class_names;
    int32_t positive; /* of two classes, the positive one or else 1; otherwise -1 */
} assay_metric_rows;

/* Sets `*value`, or leaves it NaN where the metric is undefined. To end the request, it returns
 * another status than ASSAY_OK, with the cause in error->message. It is called from several threads
 * at once unless the request's "threads" is 1. */
typedef assay_status (*assay_metric_callback)(void *user, const assay_metric_rows *rows,
                                              double *value, assay_error *error);

typedef struct assay_metric_definition {
    const char *name; /* its key in the report, without , : or =; it hides a built-in metric's */

    /* Any text that changes when its values would, by which a store tells apart learners that were
     * tuned with it. May be NULL. */
    const char *identity;

    assay_metric_need need;
    int lower_is_better;
    double minimum; /* either limit may be infinite; if both are 0, there are none */
    double maximum;
    assay_metric_callback callback;
    void *user;
    uint64_t reserved[4]; /* room for later releases' fields; leave it 0 */
} assay_metric_definition;

#ifdef __cplusplus
}
#endif

#endif
