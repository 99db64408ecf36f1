/* Writing the fields of CSV. */
#ifndef ASSAY_BASE_CSV_FIELD_H
#define ASSAY_BASE_CSV_FIELD_H

#include "base/text.h"

/* Appends one CSV field of text: quoted if need be, and never a formula to a spreadsheet. */
void buffer_add_csv_field(Buffer *buffer, const char *text);

/* The same for a program to read, so with nothing put before a formula. */
void buffer_add_exact_csv_field(Buffer *buffer, const char *text);

/* Each appends a comma and a field. A number that is not finite is an empty field. */
void csv_next_text(Buffer *line, const char *text);
void csv_next_number(Buffer *line, double value);

#endif
