/* Views of the training rows that several learners share. */
#ifndef ASSAY_LEARN_TRAINING_H
#define ASSAY_LEARN_TRAINING_H

#include "learn/learner.h"

static inline double row_weight(const Dataset *dataset, int32_t row) {
    return dataset->weights == NULL ? 1 : dataset->weights[row];
}

/* Refuses training rows that have no weight at all. */
MUST_USE Status training_weight(Context *context, const Training *training, double *total);

/* The training rows that have weight, ascending. A repeated row becomes one heavier row. */
typedef struct WeightedRows {
    int32_t *rows;
    double *weights; /* by place */
    size_t count;
    double total;
} WeightedRows;

MUST_USE Status training_distinct(Context *context, Arena *arena, const Training *training,
                                  WeightedRows *distinct);

/* Deals a row into folds as that many copies as it has whole units of weight, at least one, and
 * returns the share that lands in the last fold. `turn` is the fold that is dealt to next. */
double deal_copies(double weight, size_t folds, size_t *turn);

/* Halfway, or `low` if no number lies between the two. */
static inline double threshold_between(double low, double high) {
    const double middle = low / 2 + high / 2;
    return middle >= low && middle < high ? middle : low;
}

/* Whether the likeliest classes are so close that weights summed in another order could swap them.
 * A shortcut leaves such a row to be refitted. */
bool rounding_picks_class(const Dataset *dataset, const double *probabilities);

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
