/* One data set of a store, and its learners' predictions. */
#ifndef ASSAY_ROLES_STORED_DATASET_H
#define ASSAY_ROLES_STORED_DATASET_H

#include "roles/results.h"
#include "store/store.h"

typedef struct StoredLearner {
    int64_t id;
    ModelOutputs model; /* its name and marks */
} StoredLearner;

typedef struct StoredDataset {
    int64_t id;
    const char *combination;
    Predictions whole;       /* every row, the plan's Resampling, and no model */
    StoredLearner *learners; /* those that have every split */
    size_t learner_count;
    size_t learner_capacity;
} StoredDataset;

/* Fills in `combination` and `whole`, but for its name. */
MUST_USE Status stored_dataset_read(Context *context, Store *store, StoredDataset *dataset);

/* There is at least one learner. */
MUST_USE Status stored_predictions_read(Context *context, Store *store,
                                        const StoredDataset *dataset, Predictions *predictions);

#endif
