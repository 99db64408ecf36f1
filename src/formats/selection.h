/* --where and --ignore, which cut any table down before its columns get roles. */
#ifndef ASSAY_FORMATS_SELECTION_H
#define ASSAY_FORMATS_SELECTION_H

#include "formats/read.h"

/* Start with its first two fields. */
typedef struct Selection {
    const ReadOptions *options;
    const ColumnChooser *chooser; /* the caller's, or NULL */
    bool *is_ignored;             /* by column */
    bool *is_unwanted;            /* read only to test its cells */
    ptrdiff_t *tested;            /* by condition, its column; -1 if this table lacks it */
} Selection;

/* Hides the ignored columns from the caller's chooser, and asks for those that are tested. */
ColumnChooser selection_chooser(Selection *selection);

/* Takes the rows and columns out of a table that was read with that chooser. */
MUST_USE Status selection_apply(Context *context, const Selection *selection, Table *table);

/* Refuses a column of --where or --ignore that no input had. */
MUST_USE Status refuse_unfound_columns(Context *context, const ReadOptions *options);

#endif
