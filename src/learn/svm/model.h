/* A fitted svm: one machine for numbers, or one for each pair of classes. */
#ifndef ASSAY_LEARN_SVM_MODEL_H
#define ASSAY_LEARN_SVM_MODEL_H

#include "learn/design.h"
#include "learn/svm/probability.h"

/* The examples of one class, which are adjacent. A regression has one side. */
typedef struct Side {
    int32_t label;
    size_t first;
    size_t count;
    double share; /* of the training weight */
} Side;

/* The examples of `first` have target 1, and come before those of `second`. A regression's second
 * side is empty. */
typedef struct Pair {
    const Side *first;
    const Side *second;
    Machine machine;
    Sigmoid sigmoid;
    double *slopes;  /* linear kernel: by column of the design */
    size_t *vectors; /* the examples that are its support vectors; its coefficients are theirs */
    size_t vector_count;
} Pair;

typedef struct SvmModel {
    const Target *target;
    const char *target_name;
    SvmSettings settings; /* with gamma filled in, and the cost of one copy */
    Design design;
    DesignColumn scaling; /* of a regression's target */
    Examples examples;
    Side *sides; /* the classes that occur in training */
    size_t side_count;
    Pair *pairs; /* none if the features or the target do not vary */
    size_t pair_count;
    bool *is_vector; /* by example, for any pair */
    size_t vector_count;
} SvmModel;

MUST_USE Status svm_model_fit(Context *context, const Training *training, const void **fitted);
MUST_USE Status svm_model_predict(Context *context, const void *fitted, const int32_t *rows,
                                  size_t count, double *outputs);

#endif
