/* A Frame: scores beside the keys that say what each belongs to. Every layout and tool gives one,
 * several stack into one, and Scores are built from that. */
#ifndef ASSAY_ROLES_SCORES_FRAME_H
#define ASSAY_ROLES_SCORES_FRAME_H

#include "data/results.h"
#include "roles/scores/keys.h"
#include "roles/scores/options.h"

typedef enum KeyRole {
    KEY_MODEL,
    KEY_DATASET,
    KEY_ITEM,
    KEY_REPEAT,
    KEY_FOLD,
    KEY_CLUSTER,
    KEY_COUNT
} KeyRole;

typedef struct ColumnList {
    const Column **items;
    size_t count;
} ColumnList;

typedef struct Frame {
    const Table *table;        /* of a stack, only the name, source and row count */
    const struct Frame *parts; /* of a stack, whose rows are theirs, series by series */
    size_t part_count;
    const char *layout; /* where models and tasks were found, in words; NULL if already said */

    bool *left_out; /* by row */
    Key keys[KEY_COUNT];
    const double *training_rows; /* by row; both may be NULL */
    const double *test_rows;
    const double *times; /* by row, NaN where unknown; may be NULL */

    /* The columns of scores. The key of `series_role` has a name for each, and no codes. If that is
     * KEY_COUNT, there is one column. */
    ColumnList series;
    KeyRole series_role;

    RowMeaning meaning; /* what a task is */
    bool kind_is_guessed;
    bool repeats_are_splits;
    bool has_repeats_in_order; /* frame_number_repeats told some rows apart */
    bool is_named_by_file;     /* its one model is */
    Scale scale;
    bool assumes_direction;
    Total *totals; /* if each row is a model with one figure; else NULL */
    size_t total_count;
    const Column *percents;  /* a series written with percent signs, or NULL */
    const Column *fractions; /* one without, whose scores reach no higher than 1, or NULL */

    /* May be NULL. For names that can be shortened only once all of them are known. */
    Status (*shorten_models)(Context *context, Key *models);
} Frame;

static inline bool frame_has(const Frame *frame, KeyRole role) {
    return frame->keys[role].codes != NULL || frame->keys[role].names != NULL;
}

/* With no keys and no series, but room for every column to be one. */
MUST_USE Status frame_open(Context *context, const Table *table, Frame *frame);

/* Refuses a column that is not all numbers, at the first cell that is none. */
MUST_USE Status frame_add_series(Context *context, Frame *frame, const Column *column);

/* Makes the series stand for `role`, under their columns' names. */
MUST_USE Status frame_name_series(Context *context, Frame *frame, KeyRole role);

/* Gives all the scores to one model, with the file's name. */
MUST_USE Status frame_name_by_file(Context *context, Frame *frame);

/* By row, the last row before it with the same keys, or else the row itself. */
MUST_USE Status frame_find_earlier_rows(Context *context, const Frame *frame, size_t **earlier);

/* Makes the rows that have the same keys repeats, in the order in which they come. */
MUST_USE Status frame_number_repeats(Context *context, Frame *frame);

/* Rearranges the keys by `meaning`, so that frames of one kind have the same ones. Afterwards a
 * frame either has an item key, which names its tasks, or its repeats and folds are splits. */
MUST_USE Status frame_settle_tasks(Context *context, Frame *frame);

/* Of its series; NaN if one is missing or the row is left out. */
double frame_row_sum(const Frame *frame, size_t row);

/* The table that a row came from. `*row` becomes its row there. */
const Table *frame_source(const Frame *frame, size_t *row);

/* For a message: "FILE, line 7". */
const char *frame_place(Arena *arena, const Frame *frame, size_t row);

#endif
