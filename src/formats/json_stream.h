/* Taking JSON values from a source one at a time, so that only one is in memory. */
#ifndef ASSAY_FORMATS_JSON_STREAM_H
#define ASSAY_FORMATS_JSON_STREAM_H

#include "formats/reader.h"
#include "io/field.h"
#include <json-c/json.h>

typedef struct JsonStream {
    Context *context;
    const Source *source;
    Cursor cursor; /* only LF ends a line */
    json_tokener *tokener;
    json_object *value;  /* the latest, owned by the stream; NULL for null */
    size_t value_line;   /* where it starts */
    size_t member_count; /* of an object, as written: json-c keeps one of each key */
    Buffer scratch;
} JsonStream;

/* Close it even if opening fails. */
MUST_USE Status json_stream_open(Context *context, const Source *source, Cursor start,
                                 JsonStream *stream);
void json_stream_close(JsonStream *stream);

/* Passes white space, # and // comments and Markdown fences, and returns the next byte, or 0 at the
 * end. */
char json_peek(Cursor *cursor);

/* As json_peek, and passes the next byte too if it is `wanted`. */
bool json_take(Cursor *cursor, char wanted);

/* Parses the object or array at the cursor into `value`. NaN and Infinity are numbers. A whole
 * number of over 15 digits becomes a string, so that an id keeps every digit. */
MUST_USE Status json_stream_next(JsonStream *stream, size_t most_bytes);

#endif
