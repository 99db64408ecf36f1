/* Training a learner on a data set in memory, for tests. */
#ifndef ASSAY_TESTS_LEARNING_H
#define ASSAY_TESTS_LEARNING_H

#include "support.h"

#include "learn/learner.h"
#include "plan/plan.h"

Spec learner_named(Context *context, const char *text);

/* The rows from `first` up to `end`. */
Rows row_range(Context *context, size_t first, size_t end);

MUST_USE Status train_and_predict(Context *context, Spec learner, Dataset dataset, Rows training,
                                  Rows test, double **outputs);

/* As train_and_predict, trained on the first rows and asked about the rest; it must succeed. */
const double *predict_rest(Context *context, Spec learner, Dataset dataset, size_t training_count);

#endif
