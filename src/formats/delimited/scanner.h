/* Cutting delimited text into rows and fields. */
#ifndef ASSAY_FORMATS_DELIMITED_SCANNER_H
#define ASSAY_FORMATS_DELIMITED_SCANNER_H

#include "io/field.h"

typedef struct Dialect {
    char delimiter;     /* a space stands for a run of spaces and tabs */
    bool has_wide_gaps; /* aligned, and a single space belongs to its field */
    bool is_markdown;   /* bars may also open and close a row, and quotes are plain text */
} Dialect;

typedef enum FieldEnd {
    FIELD_MORE,    /* another follows in this row */
    FIELD_LAST,    /* the cursor is at the next row */
    FIELD_UNCLOSED /* its quote never closes; the cursor has not moved */
} FieldEnd;

/* Moves to the first field of the next row that holds anything. False at the end of the text, or if
 * that row starts at or after `stop`. */
bool next_row(Dialect dialect, Cursor *cursor, const char *stop);

FieldEnd scan_field(Dialect dialect, Cursor *cursor, Field *field);

/* What the field stands for, with escapes and the guard against formulas undone. It may point into
 * `scratch`, which is overwritten. */
MUST_USE Status field_unescape(Dialect dialect, Field *field, Buffer *scratch);

#endif
