/* Making a Frame of a long or a wide table whose columns have their roles. */
#ifndef ASSAY_ROLES_SCORES_LAYOUTS_H
#define ASSAY_ROLES_SCORES_LAYOUTS_H

#include "roles/resolver.h"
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
    const Column *time;
    const double *times;   /* by row, as read from that */
    bool time_names_items; /* together with `item`, which recurs over time */
    const Column *training_rows;
    const Column *test_rows;
    const Column *price;
    const Column **subgroups; /* they may have other roles too */
    size_t subgroup_count;
} ScoreColumns;

typedef struct ScoreLayout {
    Resolver resolver;
    ScoreColumns columns;
    bool is_long;
    const Column *first; /* the first column that may name the rows */
    const Column *dates; /* what --time names, or else a column that may order the tasks; or NULL */
    const char *measure; /* the one asked for, if it is only a part of several headers */
    bool holds_shares;   /* the value was a count of passes, and is now their share */
} ScoreLayout;

static inline bool has_tasks(const ScoreColumns *columns) {
    return columns->dataset != NULL || columns->item != NULL || columns->fold != NULL ||
           columns->repeat != NULL;
}

/* Whether it names models, tasks, splits, groups or times; and whether it sizes a split or a run's
 * cost.
 */
static inline bool is_key_column(const ScoreColumns *columns, const Column *column) {
    for (size_t index = 0; index < columns->subgroup_count; index++) {
        if (column == columns->subgroups[index]) {
            return true;
        }
    }
    return column == columns->model || column == columns->dataset || column == columns->item ||
           column == columns->fold || column == columns->repeat || column == columns->cluster ||
           column == columns->time;
}

static inline bool is_size_column(const ScoreColumns *columns, const Column *column) {
    return column == columns->training_rows || column == columns->test_rows ||
           column == columns->price;
}

/* Gives an open frame its keys, its sizes and any `value`. */
MUST_USE Status frame_add_columns(Context *context, const ScoreColumns *columns, Frame *frame);

/* Opens the frame for that, and leaves out summary rows. */
MUST_USE Status frame_from_columns(Context *context, const Table *table,
                                   const ScoreColumns *columns, Frame *frame);

/* A row for each score. */
MUST_USE Status frame_from_long(const ScoreLayout *layout, const ScoresOptions *options,
                                Frame *frame);

/* A row for each task, and each numeric column without a role a model; or, if `columns` has a
 * model, a row for each model, and each such column a task or a measure. */
MUST_USE Status frame_from_wide(ScoreLayout *layout, const ScoresOptions *options, Frame *frame);

#endif
