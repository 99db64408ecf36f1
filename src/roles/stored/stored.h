/* Reading the store of a run as Results. */
#ifndef ASSAY_ROLES_STORED_STORED_H
#define ASSAY_ROLES_STORED_STORED_H

#include "roles/one_dataset.h"

/* Whether the input is a file that SQLite wrote. It reads nothing from a pipe. */
MUST_USE Status input_is_database(Input input, bool *is_database);

/* One Predictions for each data set. A learner that lacks any of a data set's splits is left out
 * of it with a note, and it is an error if nothing is left. */
MUST_USE Status read_store(Context *context, const char *path, const ResultsOptions *options,
                           DatasetFilter *filter, Results *results);

#endif
