/* Reading a table from text that a test supplies. */
#ifndef ASSAY_TESTS_TEXT_TABLE_H
#define ASSAY_TESTS_TEXT_TABLE_H

#include "formats/read.h"
#include "support.h"

ReadOptions default_reading(Context *context);

/* Reads the bytes from a temporary file. `uses` has a letter for each column (Guess, Numbers,
 * Labels, Exact names, Skip), or is NULL. */
Status read_bytes(Context *context, const char *bytes, size_t length, ReadOptions options,
                  const char *uses, Table *table);

/* The table on one line, as `x=1,2.5,? y=<a>,<b>,?`. */
const char *table_summary(Context *context, const Table *table);

#endif
