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

/* Adds a nominal column: each code is an index into `levels`, or -1 for a missing value. `name` and
 * `levels` are copied. `codes` is borrowed until the table is freed. */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_add_labels(assay_table *table, const char *name,
                                                             const int32_t *codes,
                                                             const char *const *levels,
                                                             size_t level_count,
                                                             assay_error *error);

/* What a column's values do not show. Labels without a trait are declared, as in ARFF: every level
 * counts, as spelt and in the order given. */
typedef enum assay_trait {
    ASSAY_DATES = 1,      /* numbers that are seconds since 1970 */
    ASSAY_TEXT_CELLS = 2, /* labels read as cells of CSV are: "?" is missing, "1.5" a number */
    ASSAY_CATEGORIES = 4, /* as ASSAY_TEXT_CELLS, but numerals do not make the column numeric */
    ASSAY_ROW_INDEX = 8   /* names the rows, and is never a feature */
} assay_trait;

/* Gives the column `name` a sum of traits. */
ASSAY_API ASSAY_MUST_USE assay_status assay_table_set_traits(assay_table *table, const char *name,
                                                             unsigned traits, assay_error *error);

ASSAY_API void assay_table_free(assay_table *table);

#ifdef __cplusplus
}
#endif

#endif
