/* A trial: one learner trained on some rows and tested on others. */
#ifndef ASSAY_STUDY_TRIAL_H
#define ASSAY_STUDY_TRIAL_H

#include "learn/learner.h"
#include "metric/metric.h"
#include "plan/plan.h"

/* A learner made ready for one data set. */
typedef struct Entrant {
    const Dataset *dataset;
    const Spec *learner;
    const void *prepared;
} Entrant;

/* Trains, and gives the model's outputs for the test rows: target_width() for each. `replicate`
 * picks the learner's random stream. */
MUST_USE Status trial_predict(Context *context, const Entrant *entrant, Rows training, Rows test,
                              size_t replicate, const double **outputs);

/* Sets a model's outputs for `test` beside the truth. The result borrows `outputs`. */
MUST_USE Status trial_outcomes(Context *context, const Entrant *entrant, Rows test,
                               const double *outputs, Outcomes *outcomes);

/* Refuses a metric that no learner's outputs on this data set could give. */
MUST_USE Status trial_check_metrics(Context *context, const Dataset *dataset, MetricList metrics);

/* The rows from 0 to count - 1. */
MUST_USE Status first_rows(Arena *arena, size_t count, Rows *rows);

#endif
