/* Predictions as CSV: a line for each data set, model, split and test row. Rows, repeats and folds
 * count from 0, as `assay split` does. */
#ifndef ASSAY_EXPERIMENT_PREDICTION_FILE_H
#define ASSAY_EXPERIMENT_PREDICTION_FILE_H

#include "base/dictionary.h"
#include "io/output_file.h"
#include "metric/metric.h"
#include "plan/plan.h"

typedef struct PredictionFile {
    OutputFile output;
    Dictionary classes; /* of all the data sets: a probability column each */
    bool has_weights;
    bool has_groups;
} PredictionFile;

/* The caller closes `output`. */
MUST_USE Status prediction_file_open(Context *context, const char *path, PredictionFile *file);

/* Adds the columns that a data set needs. */
MUST_USE Status prediction_file_expect(PredictionFile *file, const Dataset *dataset);

/* Writes the header, once every data set is expected. */
MUST_USE Status prediction_file_begin(Context *context, PredictionFile *file);

/* Appends a split's lines to a buffer, so that splits can be formatted in parallel. */
MUST_USE Status prediction_file_format(Context *context, const PredictionFile *file,
                                       const Dataset *dataset, const Split *split,
                                       const ModelPredictions *predictions, Buffer *lines);

#endif
