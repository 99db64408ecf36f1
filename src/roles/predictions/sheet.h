/* The steps from tables to Predictions. A table becomes a Sheet, which is cut into one for each
 * data set and model; the sheets of a data set get one set of classes, and are then joined. */
#ifndef ASSAY_ROLES_PREDICTIONS_SHEET_H
#define ASSAY_ROLES_PREDICTIONS_SHEET_H

#include "roles/predictions/class_set.h"
#include "roles/problem.h"
#include "roles/results.h"

typedef enum SheetRole {
    SHEET_ACTUAL,
    SHEET_ID,
    SHEET_FOLD,
    SHEET_REPEAT,
    SHEET_WEIGHT,
    SHEET_CLUSTER,
    SHEET_SUBGROUP,
    SHEET_MODEL,
    SHEET_DATASET,
    SHEET_ROLE_COUNT
} SheetRole;

typedef struct ClassColumn {
    const char *class_name;
    const Column *column;
} ClassColumn;

/* What a model does not give is NULL. */
typedef struct ModelColumns {
    const char *name; /* NULL until the model is named after its file */
    const Column *predicted;
    const Column *score;
    bool score_is_probability; /* by its column's name */
    ClassColumn *probabilities;
    size_t probability_count;
} ModelColumns;

/* Models on the same rows of one table. */
typedef struct Sheet {
    const Table *table;
    const char *dataset; /* NULL if the table names none */
    size_t row_count;
    const Column *columns[SHEET_ROLE_COUNT]; /* each may be NULL */
    const Column *idle_ids;                  /* ids that tell no more than the rows' positions */
    ModelColumns *models;
    size_t model_count;

    const int32_t *rows;   /* by row, its row in the table; NULL if the same */
    const int32_t *places; /* by row, its place before incomplete rows were dropped; or NULL */
    size_t place_count;
    Missing missing; /* of each of its models, in rows */
} Sheet;

typedef struct SheetList {
    Sheet *items;
    size_t count;
    size_t capacity;
} SheetList;

/* ---- header.c: the columns' roles ---- */

/* From names alone. There may be no actual column, and no model. */
MUST_USE Status sheet_from_header(Context *context, const Table *table,
                                  const ResultsOptions *options, Sheet *sheet);
void sheet_choose_uses(const Sheet *sheet, const PredictionOptions *options, ColumnUse *uses);

/* Adds the probability columns that only the values reveal: caret names them by the bare class. */
MUST_USE Status sheet_find_caret_columns(Context *context, const PredictionOptions *options,
                                         Sheet *sheet);

/* ---- weka.c ---- */

bool is_weka_predictions(const Table *table);
void weka_choose_uses(const Table *header, ColumnUse *uses);

/* Gives the sheet plain labels, probabilities and folds. */
MUST_USE Status weka_translate(Context *context, Sheet *sheet);

/* ---- sheet.c: rows and types ---- */

/* "FILE, line 7". */
const char *sheet_place(Context *context, const Sheet *sheet, size_t row);

MUST_USE Status sheet_select(Arena *arena, const Sheet *sheet, const int32_t *rows, size_t count,
                             Sheet *selected);

/* The different labels that the rows have in a role's column; 0 if there is no such column. */
MUST_USE Status sheet_count_labels(Arena *arena, const Sheet *sheet, SheetRole role, size_t *count);

/* These replace `*column`, which may be NULL, by one of the other type if need be. */
MUST_USE Status sheet_need_labels(Context *context, const Sheet *sheet, const Column **column);
MUST_USE Status sheet_need_numbers(Context *context, const Sheet *sheet, const Column **column);

/* Sets `*numbers` to NULL if a label that occurs is no number. */
MUST_USE Status column_try_numbers(Arena *arena, const Column *column, size_t row_count,
                                   const Column **numbers);

/* ---- summary.c, cut.c ---- */

/* Leaves out a last row of totals or means, with a note. */
MUST_USE Status sheet_drop_summary(Context *context, Sheet *sheet);

/* Adds a sheet, with no missing value, for each data set and model that the table names. */
MUST_USE Status sheet_cut(Context *context, const Sheet *whole, bool drop_missing,
                          SheetList *sheets);

/* ---- problem.c, classes.c: what the sheets of one data set predict ---- */

/* Moves a predicted column that holds scores to where it belongs. `*reason` is for the reading
 * line, and empty where there was no doubt. */
MUST_USE Status decide_problem(Context *context, SheetList sheets, const PredictionOptions *options,
                               TargetKind *problem, const char **reason);

/* Fills in the target but for its rows, and recodes every actual and predicted column to its
 * classes. Each model is left with a score, or a probability column for each class in order, or
 * neither. */
MUST_USE Status settle_classes(Context *context, SheetList sheets, const PredictionOptions *options,
                               Target *target, const char **reason);

/* ---- join.c ---- */

/* Puts the sheets on the same rows, in the same order, or leaves them and clears `*joined`. */
MUST_USE Status join_sheets(Context *context, SheetList sheets, bool needs_pairing, bool *joined);

/* For sheets that are not to be joined: counts what each lacks, if ids can tell. */
MUST_USE Status count_missing_rows(Context *context, SheetList sheets);

/* The length of an id without the ".0" that pandas adds in a column with a gap. */
size_t id_length(const char *text);

/* ---- serial_ids.c ---- */

/* If every file has the same numeric ids, each once, puts the files in the first one's order and
 * moves their ids to `idle_ids`. */
MUST_USE Status retire_idle_ids(Arena *arena, SheetList files);

/* ---- parts.c: actual values in one file and predictions in others ---- */

/* A table of scored answers may keep each prediction beside its score. */
bool may_hold_scores(const Table *table);

/* As sheet_from_header, for one of several files, and says whether it holds just one of the two. */
MUST_USE Status sheet_from_part(Context *context, const Table *table, const ResultsOptions *options,
                                SheetList earlier, Sheet *sheet, bool *is_part);

/* Gives every file its actual values, and takes out the file that held only those. */
MUST_USE Status join_parts(Context *context, const ResultsOptions *options, SheetList *files);

/* ---- outputs.c, design.c: from sheets on the same rows ---- */

MUST_USE Status make_outputs(Context *context, const Sheet *sheet, const ModelColumns *columns,
                             const Target *target, const PredictionOptions *options,
                             ModelOutputs *outputs);

/* Sets the weights, clusters, subgroups, items and splits. */
MUST_USE Status make_design(Context *context, const Sheet *sheet, const ResultsOptions *options,
                            Predictions *predictions);

/* ---- assemble.c ---- */

/* From the whole sheet of each file. Says how each was read. */
MUST_USE Status assemble_predictions(Context *context, SheetList files,
                                     const ResultsOptions *options, Results *results);

#endif
