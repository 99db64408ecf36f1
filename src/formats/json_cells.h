/* Turning a JSON value into a cell of the row that is being built. */
#ifndef ASSAY_FORMATS_JSON_CELLS_H
#define ASSAY_FORMATS_JSON_CELLS_H

#include "formats/builder.h"
#include "formats/json.h"

/* A list or an object is not one value, and marks its column as ignored. */
MUST_USE Status json_add_value(Builder *builder, size_t column, const Json *value);

/* The same by the column's name. A NULL `value` only makes the column. */
MUST_USE Status json_add_named(Builder *builder, const char *name, const Json *value);

/* The cell is the list with its items in quotes, and no escape but before a quote or a backslash.
 * `cell` is scratch. */
MUST_USE Status json_add_label_list(Builder *builder, size_t column, const Json *list,
                                    Buffer *cell);

#endif
