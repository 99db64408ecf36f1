/* A source of Arrow's record batches. Parquet, Arrow's own files and a caller's stream are each
 * one: it supplies a schema, and hands over the arrays that it is asked for. */
#ifndef ASSAY_FORMATS_ARROW_BATCHES_H
#define ASSAY_FORMATS_ARROW_BATCHES_H

#include "formats/reader.h"
#include <nanoarrow/nanoarrow.h>

/* One pass over the batches, for some of the schema's top-level fields. */
typedef struct BatchScan {
    const int32_t *fields; /* ascending */
    size_t field_count;
    size_t row_limit; /* if not 0, a source need not decode later rows */
    bool is_done;     /* no later batch is needed */

    /* NULL, or by field: the column of one that holds integers or floats, else NULL. A source may
     * fill all of such a column itself, in place of calling `take`. */
    struct ImportedColumn **plain_columns;

    /* Takes a field's next array, which must be valid, and keeps no pointer to it. Any array of
     * text may come as a dictionary. */
    Status (*take)(struct BatchScan *scan, size_t field, const struct ArrowArrayView *view);
    void *state;
} BatchScan;

typedef struct BatchSource {
    Context *context;
    const char *path;
    const char *format;
    const struct ArrowSchema *schema; /* a struct, with a field for each column */
    size_t expected_rows;             /* 0 if unknown */
    const Source *file;               /* whose size limits the table's; NULL for a caller's data */
    bool may_lend; /* its only batch outlives the table, which may point into it */

    /* Starts from the first batch each time. */
    Status (*scan)(struct BatchSource *source, BatchScan *scan);
    void *state;
} BatchSource;

/* Gives a scan one field's array, after checking its lengths against `schema`. */
MUST_USE Status arrow_offer(BatchSource *source, BatchScan *scan, size_t field,
                            const struct ArrowSchema *schema, const struct ArrowArray *array);

/* carquet and nanoarrow do not survive every refusal of a small allocation, so ask before a call.
 */
MUST_USE Status arrow_check_room(void);

/* The error for a library's errno `code` and its `cause`, which may be NULL. */
MUST_USE Status arrow_refuse(const BatchSource *source, int code, const char *cause);

#endif
