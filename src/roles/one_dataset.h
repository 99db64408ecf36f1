/* --dataset: keeping one of the data sets or tasks that results are for. */
#ifndef ASSAY_ROLES_ONE_DATASET_H
#define ASSAY_ROLES_ONE_DATASET_H

#include "base/dictionary.h"
#include "roles/results.h"

typedef struct DatasetFilter {
    const char *wanted; /* NULL keeps all */
    Dictionary seen;    /* give it an arena */
} DatasetFilter;

MUST_USE Status filter_admits(DatasetFilter *filter, const char *name, bool *admits);

/* Changes the table's columns in place, and may leave no row. `names` is one of them, or NULL. */
MUST_USE Status filter_rows(Context *context, DatasetFilter *filter, const Column *names,
                            Table *table);

MUST_USE Status filter_scores(Context *context, DatasetFilter *filter, const ScoresOptions *options,
                              Results *results);

/* Refuses a name that no input had. */
MUST_USE Status filter_finish(Context *context, const DatasetFilter *filter);

#endif
