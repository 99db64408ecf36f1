/* Splits within some of the rows: a training set, on which a grid is tuned, or a half. */
#ifndef ASSAY_EXPERIMENT_INNER_SPLITS_H
#define ASSAY_EXPERIMENT_INNER_SPLITS_H

#include "experiment/trial.h"

/* The plan sees each distinct row once, so a bootstrap sample's copies stay on one side. */
typedef struct InnerSplits {
    Splits splits; /* has no split if the training set is too small for any */
    Rows training;
    const size_t *starts; /* the copies of distinct row i are at starts[i] up to starts[i + 1] */
} InnerSplits;

/* Sets a Tuning's plans: the one given, which may be NULL, or else the usual one and those for
 * ever smaller training sets. */
MUST_USE Status inner_plans_make(Context *context, const char *given, const Spec *outer_plan,
                                 bool has_times, Tuning *tuning);

/* Applies one plan to some rows. Its refusal goes to `error`, for the caller to reword. */
MUST_USE Status splits_within(const Context *context, const Dataset *dataset, const Spec *plan,
                              Rows rows, size_t replicate, InnerSplits *inner, Error *error);

/* By the first of the learner's inner plans that the rows allow. */
MUST_USE Status inner_splits_make(Context *context, const PreparedLearner *learner, Rows training,
                                  size_t replicate, InnerSplits *inner);

/* The parts hold rows of the data set. */
MUST_USE Status inner_splits_get(Arena *arena, const InnerSplits *inner, size_t index,
                                 Split *split);

#endif
