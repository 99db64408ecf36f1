/* Making a Frame of a long or a wide table whose columns have their roles. */
#ifndef ASSAY_ROLES_SCORES_LAYOUTS_H
#define ASSAY_ROLES_SCORES_LAYOUTS_H

#include "roles/scores/frame.h"

/* Any may be NULL, but a long table needs `value`. Without a column for the task, rows are tasks.
 */
typedef struct ScoreColumns {
    const Column *model; /* without it, a long table's one model takes the table's name */
    const Column *value;
    const Column *dataset;
    const Column *item;
    const Column *fold;
    const Column *repeat;
    const Column *cluster;
    const Column *training_rows;
    const Column *test_rows;
} ScoreColumns;

/* Whether it names models, tasks, splits or clusters; and whether it counts a split's rows. */
bool is_key_column(const ScoreColumns *columns, const Column *column);
bool is_size_column(const ScoreColumns *columns, const Column *column);

/* Gives an open frame its keys, its sizes and any `value`. */
MUST_USE Status frame_add_columns(Context *context, const ScoreColumns *columns, Frame *frame);

/* Opens the frame for that, and leaves out summary rows. */
MUST_USE Status frame_from_columns(Context *context, const Table *table,
                                   const ScoreColumns *columns, Frame *frame);

/* A row for each score. `guess` is what the caller takes the scale to be. */
MUST_USE Status frame_from_long(Context *context, const Table *table, const ScoreColumns *columns,
                                Scale guess, const ScoresOptions *options, Frame *frame);

/* A row for each task, and each numeric column without a role a model; or, if `columns` has a
 * model, the other way round. */
MUST_USE Status frame_from_wide(Context *context, const Table *table, const ScoreColumns *columns,
                                const ScoresOptions *options, Frame *frame);

/* True, with a note, for a column named "Mean" or the like. */
bool leaves_out_summary(Context *context, const Table *table, const Column *column);

#endif
