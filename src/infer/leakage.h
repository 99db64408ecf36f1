/* Data leakage: what in a data set would make an estimate too good. It is sought before training.
 */
#ifndef ASSAY_INFER_LEAKAGE_H
#define ASSAY_INFER_LEAKAGE_H

#include "plan/plan.h"

/* Test rows that equal a training row in every feature. */
typedef struct DuplicateRows {
    double share;     /* of the test rows; 0 unless it is far beyond chance */
    double chance;    /* the share that independent features would give */
    int32_t test_row; /* this and the next are one such pair */
    int32_t training_row;
} DuplicateRows;

/* Features that each predict the target almost perfectly on their own. */
typedef struct TargetLeak {
    TextList features;
    double error; /* the worst one's: balanced error, or the unexplained share of rank variance */
} TargetLeak;

typedef struct Leakage {
    DuplicateRows duplicates;
    TargetLeak by_value;
    TargetLeak by_absence; /* it is enough to know whether the value is missing */
} Leakage;

/* `splits` is NULL where nothing is tested, and duplicates are then not sought. Linear in the
 * cells. */
MUST_USE Status leakage_find(Context *context, const Dataset *dataset, const Splits *splits,
                             Leakage *leakage);

/* Where rows are copies beyond doubt, gives for each the first with the same features, and else
 * NULL. That takes a feature so finely measured that new rows will not repeat old ones. */
MUST_USE Status find_copies(Context *context, const Dataset *dataset, const int32_t **originals);

#endif
