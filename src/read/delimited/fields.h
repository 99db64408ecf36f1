/* Cutting delimited text into rows and fields. */
#ifndef ASSAY_READ_DELIMITED_FIELDS_H
#define ASSAY_READ_DELIMITED_FIELDS_H

#include "base/text.h"

typedef struct Dialect {
    char delimiter;     /* a space stands for a run of spaces and tabs */
    bool has_wide_gaps; /* aligned, and a single space belongs to its field */
    bool is_markdown;   /* bars may also open and close a row, and quotes are plain text */
} Dialect;

typedef struct Cursor {
    const char *at;
    const char *end;
    size_t line;
} Cursor;

/* A field's bytes in the source, without its quotes and padding. */
typedef struct Field {
    const char *text;
    size_t length;
    bool is_quoted;
    bool has_escapes;     /* doubled quotes, or Markdown's \| */
    bool has_stray_quote; /* it opens with a quote that does not enclose it */
} Field;

typedef enum FieldEnd {
    FIELD_MORE,    /* another follows in this row */
    FIELD_LAST,    /* the cursor is at the next row */
    FIELD_UNCLOSED /* its quote never closes; the cursor has not moved */
} FieldEnd;

static inline bool is_line_end(char character) {
    return character == '\n' || character == '\r';
}

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* Moves to the first field of the next row that holds anything. False at the end of the text, or if
 * that row starts at or after `stop`. */
bool next_row(Dialect dialect, Cursor *cursor, const char *stop);

FieldEnd scan_field(Dialect dialect, Cursor *cursor, Field *field);

/* Moves past the next line end, whatever quotes there are. */
void skip_line(Cursor *cursor);

/* Drops spaces, tabs and no-break spaces from both ends. */
Field field_trimmed(Field field);

/* What the field stands for, with escapes and the guard against formulas undone. It may point into
 * `scratch`, which is overwritten. */
MUST_USE Status field_unescape(Dialect dialect, Field *field, Buffer *scratch);

bool field_is(Field field, const char *text);
bool field_is_folded(Field field, const char *text);
bool fields_equal(Field a, Field b);

/* The start of a field, short enough for a message. */
const char *field_excerpt(Arena *arena, Field field);

#endif
