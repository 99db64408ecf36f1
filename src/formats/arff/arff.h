/* The two halves of an ARFF file: the attributes that its header declares, and its rows. */
#ifndef ASSAY_FORMATS_ARFF_ARFF_H
#define ASSAY_FORMATS_ARFF_ARFF_H

#include "base/dictionary.h"
#include "formats/arff/scanner.h"
#include "formats/reader.h"

typedef enum AttributeKind {
    ATTRIBUTE_NUMERIC,
    ATTRIBUTE_NOMINAL,
    ATTRIBUTE_STRING,
    ATTRIBUTE_DATE,
    ATTRIBUTE_SKIPPED
} AttributeKind;

typedef struct Attribute {
    const char *name;
    AttributeKind kind;
    Dictionary levels;        /* as declared, or for strings as met */
    const char *date_pattern; /* NULL for ISO 8601 */
    double *numbers;
    int32_t *codes;
} Attribute;

typedef struct Attributes {
    Attribute *items;
    size_t count;
    size_t capacity;
} Attributes;

/* Reads up to and including @data. */
MUST_USE Status arff_read_header(Scanner *scanner, Attributes *attributes);

/* Fills the attributes' cells, and the table's row count, weights and lines. */
MUST_USE Status arff_read_rows(Scanner *scanner, const Source *source, Attributes *attributes,
                               Table *table);

#endif
