/* The steps from a Table to Scores. A format that knows its own columns fills in ScoreColumns and
 * calls scores_from_long or scores_from_wide. */
#ifndef ASSAY_READ_SCORES_LAYOUT_H
#define ASSAY_READ_SCORES_LAYOUT_H

#include "read/scores_roles.h"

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

/* A row for each score. */
MUST_USE Status scores_from_long(Context *context, const Table *table, ScoreColumns columns,
                                 const ScoresOptions *options, Scores *scores);

/* A row for each task, and each numeric column without a role a model; or, if `columns` has a
 * model, the other way round. */
MUST_USE Status scores_from_wide(Context *context, const Table *table, ScoreColumns columns,
                                 const ScoresOptions *options, Scores *scores);

/* ---- scores_keys.c: the columns that say what a score belongs to ---- */

/* Codes count from 0 in order of first appearance. */
typedef struct Key {
    int32_t *codes; /* by row; NULL if there is no such column, when every code is 0 */
    const char **names;
    size_t count;
} Key;

static inline int32_t key_code(const Key *key, size_t row) {
    return key->codes == NULL ? 0 : key->codes[row];
}

/* `names` ends with NULL. Case is ignored, and a space, dash, dot and underscore are alike. */
bool name_is_among(const char *name, const char *const *names);

/* "Mean", "Total" and the like. */
bool names_a_summary(const char *name);

/* Marks in `left_out` the rows of summaries that end `column`, which may be NULL. */
MUST_USE Status mark_summary_rows(Context *context, const Table *table, const Column *column,
                                  bool *left_out);

/* Refuses an empty cell. `column` may be NULL. */
MUST_USE Status key_from_column(Context *context, const Table *table, const Column *column,
                                const bool *left_out, Key *key);

/* The distinct pairs of two keys, named "FIRST, SECOND". */
MUST_USE Status key_from_pair(Context *context, size_t row_count, const Key *first,
                              const Key *second, const bool *left_out, Key *pairs);

/* ---- scores_tasks.c: which task and repeat each row holds ---- */

typedef struct RowPlaces {
    bool *left_out;
    Key task;
    Key repeat; /* has no names */
} RowPlaces;

/* `meaning` is what the caller takes a task to be. Sets the tasks, clusters, repeat count and
 * resampling of `scores`. */
MUST_USE Status place_rows(Context *context, const Table *table, const ScoreColumns *columns,
                           RowMeaning meaning, const ScoresOptions *options, RowPlaces *places,
                           Scores *scores);

/* For splits that come with no folds or sizes; says what was assumed. */
Resampling assume_resampling(Context *context, const Table *table, size_t split_count,
                             const ScoresOptions *options);

/* ---- scores_scale.c: direction and limits ---- */

/* Whether a column of this name holds a measure whose direction is known. */
bool names_a_measure(const char *name, const ScoresOptions *options);

/* Sets the scale and chance of `scores` from the flags, the measure's name (may be NULL) and the
 * values, which are in `columns`. Refuses a value outside the limits. */
MUST_USE Status settle_scale(Context *context, const Table *table, const Column *const *columns,
                             size_t column_count, const bool *left_out, const char *measure,
                             const ScoresOptions *options, Scores *scores);

/* Whether every value is 0, 1 or missing. */
bool holds_pass_fail(const Column *column, size_t row_count, const bool *left_out);

/* Adds the line on how the table was read; `layout` says where models and tasks were found. */
void describe_scores(Context *context, const Table *table, const Scores *scores,
                     const char *layout);

#endif
