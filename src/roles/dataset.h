/* Deciding what each column of a table is to a Dataset. */
#ifndef ASSAY_ROLES_DATASET_H
#define ASSAY_ROLES_DATASET_H

#include "data/dataset.h"
#include "formats/read.h"

typedef struct DatasetOptions {
    const char *target;
    int problem; /* a TargetKind, or -1 to decide from the target */
    const char *positive;
    const char *group;
    const char *time;
    const char *weight;
    const char *test_data;
    TextList features; /* kept even if they look like ids */
    bool splits_copies;
    bool has_raw_weights;

    /* Set by the command, not by a flag. */
    TextList by;         /* the columns that make subgroups, features or not */
    TextList ignored_by; /* those that are not, since --ignore names them; set as they are read */
    const char *fold_column; /* the plan's, or NULL */
    bool is_split_by_time;   /* so an owner's later rows are to be predicted from earlier ones */
    bool may_guess_time;     /* the plan is still open, and will follow any dates of a series */
    int implied_problem;     /* the TargetKind that the metrics asked for imply, or -1 */
} DatasetOptions;

extern const OptionGroup dataset_options;

/* Reads each data set, with its test file if it has one, and says how it was read. */
MUST_USE Status read_datasets(Context *context, const Input *inputs, size_t count,
                              const ReadOptions *reading, const DatasetOptions *options,
                              Dataset *datasets);

#endif
