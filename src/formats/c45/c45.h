/* What the two halves of the C4.5 reader share: its words, and the declarations of a .names file.
 */
#ifndef ASSAY_FORMATS_C45_C45_H
#define ASSAY_FORMATS_C45_C45_H

#include "formats/builder.h"
#include "io/field.h"

/* Passes white space, line ends and comments. False at the end of the text. */
bool c45_find_content(Cursor *cursor);

/* Reads up to one of `stops`, a line end or a closing period, with escapes undone and runs of white
 * space as one space. Returns the stop, or '\n' for the other two. */
char c45_next_word(Cursor *cursor, const char *stops, Buffer *word);

typedef struct Declarations {
    size_t class_column;
    bool class_is_attribute; /* as in C5.0, where it can be any of them */
    size_t *open_limits;     /* by column: N for `discrete N`, or else 0 */
    size_t capacity;
} Declarations;

/* Adds a column to the builder for each field of a row, with the declared values as its words. */
MUST_USE Status c45_read_names(const Source *names, Builder *builder, Declarations *declarations);

#endif
