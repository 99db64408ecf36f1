/* Views of the training rows that several learners share. */
#ifndef ASSAY_LEARN_TRAINING_H
#define ASSAY_LEARN_TRAINING_H

#include "learn/learner.h"

static inline double row_weight(const Dataset *dataset, int32_t row) {
    return dataset->weights == NULL ? 1 : dataset->weights[row];
}

/* Refuses training rows that have no weight at all. */
MUST_USE Status training_weight(Context *context, const Training *training, double *total);

/* The training rows that have weight, class by class. */
typedef struct ClassRows {
    size_t class_count;
    size_t count;
    const size_t *starts; /* class c has the places from starts[c] up to starts[c + 1] */
    const int32_t *rows;
    const double *weights; /* by place */
    const double *shares;  /* by class, of the total weight */
} ClassRows;

MUST_USE Status training_by_class(Context *context, const Training *training, ClassRows *grouped);

#endif
