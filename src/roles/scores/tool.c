/* What the readers of other tools' tables share. */
#include "roles/scores/tool.h"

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
