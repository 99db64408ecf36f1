/* Bias and variance, from a generator, a data set or others' predictions. */
#ifndef ASSAY_COMMANDS_DECOMPOSE_COMPUTE_H
#define ASSAY_COMMANDS_DECOMPOSE_COMPUTE_H

#include "commands/shared/sweep.h"
#include "data/predictions.h"
#include "experiment/experiment.h"
#include "infer/decomposition.h"

/* How given predictions of one test point were found. */
typedef enum Matching { MATCHED_BY_ID, MATCHED_BY_PLACE, MATCHED_BY_COLUMN } Matching;

typedef struct ModelDecomposition {
    const char *model;
    const char *dataset;
    const char *family;  /* in a sweep, the learner as it was typed; else NULL */
    const char *setting; /* in a sweep, the parameter's value */
    double number;       /* that value, or NaN if it is no number */
    TargetKind problem;
    bool knows_truth;
    Matching matching;
    size_t run_count;
    Decomposition decomposition;
    Part dominant; /* what the loss clearly consists of most: noise, bias or variance; else
                      PART_COUNT */
} ModelDecomposition;

typedef struct Decompositions {
    ModelDecomposition *items; /* of one problem; a family's are next to each other */
    size_t count;
    size_t capacity;
    const char *parameter; /* the one that was swept, or NULL */

    /* What the learners were trained on, if they were. */
    const Spec *generator;
    const Dataset *dataset; /* of a generator, its test points */
    Splits splits;
} Decompositions;

typedef struct TrainingDesign {
    const Study *study; /* its one data set, plan and tuning */
    Spec *learners;     /* by result */
    size_t capacity;
    Decompositions results;
    double threshold;  /* if not NaN, two classes are fitted as 0 and 1, and the fit is cut here */
    TrialCache *cache; /* may be NULL; the caller closes it */
    const char *runs_flag; /* the one that sets the number of training sets, for messages */
} TrainingDesign;

/* Names a result for each of the study's learners or, unless `over` is NULL, for each at every
 * value. */
MUST_USE Status decompose_choose_learners(Context *context, const char *over, size_t training_rows,
                                          TrainingDesign *design);

/* Each training set is drawn afresh, and all are tested on the same `test_count` points. */
MUST_USE Status decompose_generator(Context *context, TrainingDesign *design, const Spec *generator,
                                    size_t run_count, size_t test_count);

/* Each split of the plan is a training set. If the data set has a test file, the plan divides the
 * other rows, and all its training sets are tested on that file. */
MUST_USE Status decompose_dataset(Context *context, TrainingDesign *design);

/* Where test points recur, each model gets a result; otherwise the models are the runs of one. */
MUST_USE Status decompose_predictions(Context *context, const Predictions *predictions,
                                      Decompositions *results);

/* Refuses predictions in which no point recurs, and notes the points that do not. `cure` ends
 * either message. */
MUST_USE Status check_recurrence(Context *context, const RunPredictions *predicted,
                                 const char *source, const char *cure);

/* Fills in a result that has its names. */
MUST_USE Status decompose_model(Context *context, const RunPredictions *predicted,
                                ModelDecomposition *result);

const ModelDecomposition *least_loss(const ModelDecomposition *results, size_t count);

static inline double part_of(const ModelDecomposition *result, Part part) {
    return result->decomposition.parts[part].value;
}

#endif
