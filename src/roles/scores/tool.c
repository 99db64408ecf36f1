/* The tools whose tables are known, and what their readers share. */
#include "roles/scores/tool.h"

static const Tool *const tools[] = {&weka_experiment, &sklearn_search, &aslib_runs,
                                    &resamples_table};

const Tool *find_tool(const Table *header, const ScoresOptions *options) {
    const bool is_recast =
        options->model != NULL || options->item != NULL || options->repeat != NULL;
    for (size_t index = 0; index < COUNT_OF(tools) && !is_recast; index++) {
        if (tools[index]->recognises(header)) {
            return tools[index];
        }
    }
    return NULL;
}

const char *wanted_measure(const ScoresOptions *options) {
    return options->value != NULL ? options->value : options->metric;
}

Status find_clusters(Context *context, const Table *table, const ScoresOptions *options,
                     const Column **column) {
    *column = NULL;
    return options->cluster == NULL
               ? ASSAY_OK
               : table_find(context, table, "⟦--cluster⟧", options->cluster, column);
}

const char *cell_text(const Column *column, size_t row) {
    const bool has_text =
        column != NULL && column->type == COLUMN_NOMINAL && !column_is_missing(column, row);
    return has_text ? column->levels[column->codes[row]] : "";
}
