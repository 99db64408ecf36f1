/* Reading the columns of a caller's table that are arrays. */
#ifndef ASSAY_FORMATS_ARRAYS_H
#define ASSAY_FORMATS_ARRAYS_H

#include "formats/read.h"

/* Each becomes numbers, but classes if the chooser, which may be NULL, allows and it holds whole
 * numbers, and raw words if it has an integer too large for a double. Only a matrix of sound
 * probabilities that the chooser asks for stays as it is. An infinite value is bad input. */
MUST_USE Status read_arrays(Context *context, const ColumnChooser *chooser, Table *table);

#endif
