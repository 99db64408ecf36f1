/* A report's tables as programs get them: a plain value in each cell, and an estimate in four
 * columns. CSV writes these columns, and the C API hands them over. */
#ifndef ASSAY_REPORT_COLUMNS_H
#define ASSAY_REPORT_COLUMNS_H

#include "report/tree.h"

typedef struct FlatColumn {
    const char *name;
    const ViewColumn *source;
    const char *part; /* of an estimate: "low", "high" or "method"; NULL for the value itself */
} FlatColumn;

typedef struct FlatTable {
    const View *view;
    FlatColumn *columns;
    size_t column_count;
} FlatTable;

/* The table of that name, or for NULL the first; of several, the one made for `audience`. Only
 * where `name` is NULL may there be none. */
MUST_USE Status find_table(Context *context, const Report *report, const char *name,
                           Audience audience, const Block **table);

/* The table that find_table gives programs. It is bad usage if there is none. */
MUST_USE Status flat_table_open(Context *context, const Report *report, const char *name,
                                FlatTable *table);

/* A scalar, made in `scratch` if need be, or NULL. A list becomes its items as one text. */
MUST_USE Status flat_cell(Arena *arena, const FlatTable *table, size_t row, size_t column,
                          Scalar *scratch, const Value **cell);

/* With every digit. */
void buffer_add_scalar(Buffer *output, const Value *value);

#endif
