/* Arrow's record batches as a Table. */
#ifndef ASSAY_FORMATS_ARROW_IMPORT_H
#define ASSAY_FORMATS_ARROW_IMPORT_H

#include "formats/arrow/batches.h"

/* For a Reader. Decodes the columns that the chooser wants, and leaves out with a note those whose
 * cells are not single values. */
MUST_USE Status arrow_read_file(BatchSource *source, const ColumnChooser *chooser, Table *table);

/* For a caller's data: all columns, with their words still raw, or else an error. `were_numbers`
 * marks the nominal columns whose levels spell numbers. */
MUST_USE Status arrow_read_all(BatchSource *source, Table *table, bool **were_numbers);

#endif
