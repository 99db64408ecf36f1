/* The fast path for Parquet's columns of numbers. */
#ifndef ASSAY_FORMATS_ARROW_ROW_GROUPS_H
#define ASSAY_FORMATS_ARROW_ROW_GROUPS_H

#include "formats/arrow/batches.h"
#include <carquet/carquet.h>

/* Fills those of `scan->plain_columns` that it can. One that is damaged, or has a type or a value
 * that needs more care, is left empty for the stream, which alone words errors. `leaves` gives each
 * field's column in the file. */
MUST_USE Status decode_row_groups(const BatchSource *source, const BatchScan *scan,
                                  carquet_reader_t *reader, const int32_t *leaves);

#endif
