/* A Table: typed columns as a file or a caller gave them, before any has a role. */
#ifndef ASSAY_DATA_TABLE_H
#define ASSAY_DATA_TABLE_H

#include "base/context.h"

enum { MISSING_CODE = -1 };

typedef enum ColumnType {
    COLUMN_NUMERIC,
    COLUMN_NOMINAL,
    COLUMN_SKIPPED /* not asked for, so only its name was read */
} ColumnType;

typedef struct Column {
    const char *name;
    ColumnType type;
    const double *numbers; /* numeric; NaN is missing */
    const int32_t *codes;  /* nominal: an index into `levels`, or MISSING_CODE */
    const char *const *levels;
    size_t level_count;
    bool declared;     /* the file states its type, and for a nominal column its levels */
    bool is_free_text; /* nominal, but declared as strings */
    bool is_date;      /* numeric: seconds since 1970 */
    bool is_percent;   /* numeric: written with a percent sign, and held as written (85.9) */
    bool is_row_index; /* the unnamed first column that pandas and R write */
    bool is_raw;       /* nominal: a caller's words, which read_table has yet to interpret */
} Column;

/* From `row` on, rows are on consecutive lines starting at `line`. */
typedef struct LineRun {
    size_t row;
    size_t line;
} LineRun;

typedef struct SparseBlock SparseBlock;

typedef struct Table {
    const char *name;   /* the file's stem */
    const char *source; /* for messages: the path as typed */
    const char *format; /* how it was read, in words: "CSV", "CSV (semicolons, decimal commas)" */
    size_t row_count;
    size_t column_count;
    Column *columns;
    const SparseBlock *sparse; /* more columns, for a data set alone; else NULL */
    const double *weights;    /* row weights that the format itself carries, or NULL */
    const LineRun *line_runs; /* none for a table in memory */
    size_t line_run_count;
} Table;

static inline bool column_is_missing(const Column *column, size_t row) {
    return column->type == COLUMN_NUMERIC ? __builtin_isnan(column->numbers[row])
                                          : column->codes[row] == MISSING_CODE;
}

/* The first row that has a value, or `row_count` if none has. */
size_t column_first_known(const Column *column, size_t row_count);

/* By exact name, or else whatever its case or padding. NULL if absent. */
const Column *table_lookup(const Table *table, const char *name);

/* As table_lookup, but an unknown name is an error that names `flag` and suggests a column. */
MUST_USE Status table_find(Context *context, const Table *table, const char *flag, const char *name,
                           const Column **column);

/* For a message: "FILE, line 7", or "NAME, row 6" for a table in memory. */
const char *table_place(Arena *arena, const Table *table, size_t row);

/* A column as nominal. A numeric one gets its distinct values as levels, ascending. */
MUST_USE Status column_as_labels(Context *context, const Column *column, size_t row_count,
                                 Column *labels);

/* The given rows of a column, in the given order. */
MUST_USE Status column_select(Arena *arena, const Column *column, const int32_t *rows, size_t count,
                              Column *selected);

#endif
