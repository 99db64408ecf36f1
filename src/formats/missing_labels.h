/* Telling which labels of a column stand for no value. */
#ifndef ASSAY_FORMATS_MISSING_LABELS_H
#define ASSAY_FORMATS_MISSING_LABELS_H

#include "data/table.h"

/* Makes missing the cells whose label is a word for that, such as NA or null. Among codes of two
 * capitals, as of countries and regions, NA is a code. A column without labels is left alone. */
MUST_USE Status clear_missing_labels(Arena *arena, Column *column, size_t row_count);

#endif
