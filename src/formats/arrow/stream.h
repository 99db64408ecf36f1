/* A caller's Arrow C stream as a Table. */
#ifndef ASSAY_FORMATS_ARROW_STREAM_H
#define ASSAY_FORMATS_ARROW_STREAM_H

#include "data/table.h"

struct ArrowArray;
struct ArrowArrayStream;

typedef struct StreamedTable {
    Table table;             /* its words are raw */
    bool *were_numbers;      /* by column: its levels spell numbers */
    struct ArrowArray *lent; /* a batch that the columns point into, or NULL */
} StreamedTable;

/* Reads the stream to its end; the caller releases it. `name` is for messages. */
MUST_USE Status arrow_read_stream(Context *context, const char *name,
                                  struct ArrowArrayStream *stream, StreamedTable *streamed);

/* Each does nothing for NULL, or for what is already released. */
void arrow_release_batch(struct ArrowArray *batch);
void arrow_release_stream(struct ArrowArrayStream *stream);

#endif
