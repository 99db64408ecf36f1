/* Other tools' tables of results, which are known by their headers. Each is one file, and one row
 * in catalog.c. */
#ifndef ASSAY_ROLES_SCORES_TOOL_H
#define ASSAY_ROLES_SCORES_TOOL_H

#include "formats/read.h"
#include "roles/scores/frame.h"

typedef struct Tool {
    bool (*recognises)(const Table *header);
    ColumnUse (*use_of)(const Column *column, const ScoresOptions *options);
    Status (*read)(Context *context, const Table *table, const ScoresOptions *options,
                   Frame *frame);
} Tool;

extern const Tool aslib_runs;
extern const Tool resamples_table;
extern const Tool sklearn_search;
extern const Tool weka_experiment;

/* NULL if no tool wrote it, or the flags give its columns other roles. */
const Tool *find_tool(const Table *header, const ScoresOptions *options);

/* What --value, or else -m, asks for; NULL if neither does. */
const char *wanted_measure(const ScoresOptions *options);

/* The column that --cluster names, or NULL. */
MUST_USE Status find_clusters(Context *context, const Table *table, const ScoresOptions *options,
                              const Column **column);

/* A cell of a nominal column; "" if it is missing, or there is no such column. */
const char *cell_text(const Column *column, size_t row);

#endif
