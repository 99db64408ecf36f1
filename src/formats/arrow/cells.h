/* Some rows of an Arrow array, on their way into columns. nested.c walks down to the arrays of
 * single values, cells.c fills a column from one, and values.c reads each value. */
#ifndef ASSAY_FORMATS_ARROW_CELLS_H
#define ASSAY_FORMATS_ARROW_CELLS_H

#include "formats/arrow/fields.h"

enum { NULL_PLACE = -1 };

/* Where each of a batch's rows is in an array. */
typedef struct Rows {
    size_t count;
    int64_t start;
    const int64_t *places; /* NULL if they follow each other from `start` */
} Rows;

typedef struct Cells {
    Import *import;
    Context *context;
    const FieldType *type;
    const struct ArrowArrayView *view;
    ImportedColumn *column; /* the type's first */
} Cells;

static inline int64_t place_of(const struct ArrowArrayView *view, Rows rows, size_t row) {
    const int64_t place = rows.places != NULL ? rows.places[row] : rows.start + (int64_t)row;
    return place == NULL_PLACE || ArrowArrayViewIsNull(view, place) ? NULL_PLACE : place;
}

/* Adds the rows to the one column of a type that nests nothing. */
MUST_USE Status add_flat_cells(const Cells *cells, Rows rows);

/* Whether it holds whole numbers that a double may not. */
bool may_be_inexact(const FieldType *type);

/* The value at a place that is not null; dates and durations in seconds. */
MUST_USE Status number_at(const Cells *cells, int64_t place, Buffer *scratch, double *value);

/* The code of its spelling among the column's words. `row` is for a message. */
MUST_USE Status code_at(const Cells *cells, int64_t place, size_t row, Buffer *text, int32_t *code);

#endif
