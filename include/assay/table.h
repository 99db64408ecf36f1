/* Tables made of the caller's own columns, for data that is not in a file. */
#ifndef ASSAY_TABLE_H
#define ASSAY_TABLE_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct assay_table assay_table;

/* Makes a table without columns. `name` stands in output where a file's stem would; it is copied.
 */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_new(const char *name, size_t row_count,
                                                      assay_table **table, assay_error *error);

/* Adds a numeric column, in which NaN is a missing value. `name` is copied. `values` is borrowed
 * until the table is freed. */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_add_numbers(assay_table *table, const char *name,
                                                              const double *values,
                                                              assay_error *error);

typedef enum assay_cell_type {
    ASSAY_FLOAT64,
    ASSAY_FLOAT32,
    ASSAY_INT8,
    ASSAY_INT16,
    ASSAY_INT32,
    ASSAY_INT64,
    ASSAY_UINT8,
    ASSAY_UINT16,
    ASSAY_UINT32,
    ASSAY_UINT64
} assay_cell_type;

/* Adds `column_count` numeric columns from an array of any layout: a cell is `row * row_stride +
 * column * column_stride` bytes after `cells`. `names` are copied. `cells` is borrowed until the
 * table is freed, and is read, and checked, only when a request is executed. A column with an
 * integer too large for a double is read as labels. */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_add_array(
    assay_table *table, const char *const *names, size_t column_count, const void *cells,
    assay_cell_type type, ptrdiff_t row_stride, ptrdiff_t column_stride, assay_error *error);

/* Adds a nominal column: each code is an index into `levels`, or -1 for a missing value. `name` and
 * `levels` are copied. `codes` is borrowed until the table is freed. */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_add_labels(assay_table *table, const char *name,
                                                             const int32_t *codes,
                                                             const char *const *levels,
                                                             size_t level_count,
                                                             assay_error *error);

/* Numeric features that are mostly 0, as compressed sparse rows: row r has the entries from
 * starts[r] up to starts[r + 1], and its `columns` ascend. They are called x1, x2 and so on. */
typedef struct assay_sparse {
    size_t column_count;
    const int64_t *starts; /* one more than there are rows, from 0 */
    const int32_t *columns;
    const double *values; /* NaN is missing */
} assay_sparse;

/* Gives a table its one sparse block, which comes before its other columns. The arrays are borrowed
 * until the table is freed. */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_add_sparse(assay_table *table,
                                                             const assay_sparse *sparse,
                                                             assay_error *error);

/* What a column's values do not show. Labels without a trait are declared, as in ARFF: every level
 * counts, as spelt and in the order given. */
typedef enum assay_trait {
    ASSAY_DATES = 1,      /* numbers that are seconds since 1970 */
    ASSAY_TEXT_CELLS = 2, /* labels read as cells of CSV are: "?" is missing, "1.5" a number */
    ASSAY_CATEGORIES = 4, /* as ASSAY_TEXT_CELLS, but numerals do not make the column numeric */
    ASSAY_ROW_INDEX = 8,  /* names the rows, and is never a feature */
    ASSAY_COVARIATE = 16  /* beside predictions: its name, such as "weight", gives it no role */
} assay_trait;

/* Gives the column `name` a sum of traits. */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_set_traits(assay_table *table, const char *name,
                                                             unsigned traits, assay_error *error);

/* Of Arrow's C stream interface. */
struct ArrowArrayStream;

/* Makes a table of a stream of record batches. It takes the stream over, and has released it on
 * returning, even after a failure. Doubles in a single batch without nulls are not copied: the
 * table keeps that batch until it is freed. */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_from_arrow(const char *name,
                                                             struct ArrowArrayStream *stream,
                                                             assay_table **table,
                                                             assay_error *error);

/* A column as it would be given to assay_table_add_numbers or assay_table_add_labels. One that
 * assay_table_add_array added has no `values`. */
typedef struct assay_table_column {
    const char *name;
    size_t row_count;
    int is_nominal;
    const double *values;
    const int32_t *codes;
    const char *const *levels;
    size_t level_count;
    unsigned traits;
    int spells_numbers; /* the levels were numbers in Arrow: categories, or too large for doubles */
    uint64_t reserved[4];
} assay_table_column;

/* Describes the column at `index`, from 0, and returns 1; past the last, returns 0. The pointers
 * last as long as the table. */
ASSAY_API int assay_table_get_column(const assay_table *table, size_t index,
                                     assay_table_column *column);

ASSAY_API void assay_table_free(assay_table *table);

#ifdef __cplusplus
}
#endif

#endif
