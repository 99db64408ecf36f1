/* Predictions that are not of one class or number a row: label sets, quantiles, rankings and
 * censored times. Each is read as a Sheet like any other, and settled just before the join. */
#ifndef ASSAY_ROLES_PREDICTIONS_KINDS_H
#define ASSAY_ROLES_PREDICTIONS_KINDS_H

#include "roles/predictions/sheet.h"

/* ---- sheet.c ---- */

/* The TargetKind that the flags, the metrics or the sheet's roles settle, or -1. */
int sheet_asked_kind(const Sheet *sheet, const PredictionOptions *options);

/* ---- kinds.c ---- */

/* Refuses flags for two kinds, and those of classes beside another kind. */
MUST_USE Status check_kind_flags(Context *context, const PredictionOptions *options);

/* Gives the columns of queries or events their roles, and those that go with them. It comes after
 * the flags, and before any name is weighed. */
MUST_USE Status find_kind_columns(Context *context, const PredictionOptions *options, Sheet *sheet);

/* Asks if a table that no flag has settled holds rankings or censored times. On a header it judges
 * the first cells. */
MUST_USE Status refuse_other_kinds(Context *context, const Table *table,
                                   const ResultsOptions *options);

/* A free column that is named for queries, or NULL. */
const Column *find_query_column(const Resolver *resolver);
const Column *find_document_column(const Resolver *resolver);
const Column *find_grade_column(const Resolver *resolver);

/* Fills in the target but for its rows, if the sheets are of one of these kinds; else leaves
 * `*summary` NULL. That is for the reading line. */
MUST_USE Status settle_kind(Context *context, SheetList sheets, const ResultsOptions *options,
                            Target *target, const char **summary);

/* ---- labels.c ---- */

/* Notes whether the file holds label sets, or asks. With --labels, an empty cell is an empty set.
 */
MUST_USE Status find_label_sets(Context *context, const PredictionOptions *options, Sheet *file);
MUST_USE Status settle_labels(Context *context, SheetList sheets, const char *separator,
                              Target *target);

/* ---- quantile_columns.c ---- */

/* Makes a model of each set of columns that are named for quantiles, or finds the column of levels
 * of a table with a row for each quantile. */
MUST_USE Status find_quantile_columns(Context *context, const ResultsOptions *options,
                                      Sheet *sheet);

/* ---- quantiles.c ---- */

MUST_USE Status settle_quantiles(Context *context, SheetList sheets, Target *target);
MUST_USE Status make_quantiles(Context *context, const Sheet *sheet, const ModelColumns *columns,
                               ModelOutputs *outputs);

/* ---- queries.c, qrels.c ---- */

/* The rows of a file of relevance judgments. */
struct Judgments {
    const char *source;
    size_t count;
    Column queries;
    Column documents;
    const double *grades;
};

MUST_USE Status read_judgments(Context *context, const char *path, const Judgments **judgments);

/* Keeps the queries that were judged, gives each document its grade, and breaks ties. */
MUST_USE Status judge_run(Context *context, const Judgments *judgments, Table *table, Sheet *sheet);

/* Leaves the sheet with a row for each query. */
MUST_USE Status settle_queries(Context *context, SheetList sheets, const ResultsOptions *options,
                               Target *target);

/* Replaces a model's columns by one of numbers, in which higher comes first. */
MUST_USE Status take_ranking_scores(Context *context, const Sheet *sheet, bool is_reversed,
                                    ModelColumns *model);
bool holds_ranks(const ModelColumns *model);

/* ---- events.c ---- */

MUST_USE Status settle_events(Context *context, SheetList sheets, const char *positive);

#endif
