/* A fitted svm: one machine for numbers, or one for each pair of classes. */
#ifndef ASSAY_LEARN_SVM_MODEL_H
#define ASSAY_LEARN_SVM_MODEL_H

#include "learn/design.h"
#include "learn/svm/probability.h"

typedef enum Kernel { KERNEL_RBF, KERNEL_LINEAR } Kernel;

typedef struct SvmSettings {
    Kernel kernel;
    double cost;
    double gamma;
    double epsilon;
} SvmSettings;

/* The examples of one class, which are adjacent. A regression has one side. */
typedef struct Side {
    int32_t label;
    size_t first;
    size_t count;
    double share; /* of the training weight */
} Side;

/* A machine whose output is positive for `first`. A regression's second side is empty. */
typedef struct Pair {
    const Side *first;
    const Side *second;
    double *coefficients; /* by support vector; for the linear kernel, by column of the design */
    double bias;
    Sigmoid sigmoid;
    int32_t *vectors; /* its support vectors, by their place among the model's */
    size_t vector_count;
} Pair;

typedef struct SvmModel {
    const Target *target;
    const char *target_name;
    SvmSettings settings; /* with gamma filled in */
    bool has_values;
    bool is_calibrated;
    Design design;
    DesignColumn scaling; /* of a regression's target */
    Side *sides;          /* the classes that occur in training */
    size_t side_count;
    Pair *pairs; /* none if the features or the target do not vary */
    size_t pair_count;
    Points vectors; /* those of any pair; for the linear kernel, only their count */
} SvmModel;

MUST_USE Status svm_model_fit(Context *context, const Training *training, const void **fitted);
MUST_USE Status svm_model_predict(Context *context, const void *fitted, const int32_t *rows,
                                  size_t count, double *outputs);

/* The given rows of the data set, encoded by the model's design. Sparse ones are not centred, for
 * which the bias makes up. */
MUST_USE Status svm_model_points(Arena *arena, const SvmModel *model, const int32_t *rows,
                                 size_t count, Points *points);

#endif
