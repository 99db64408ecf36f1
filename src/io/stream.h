/* Input that is used as it arrives on a pipe. */
#ifndef ASSAY_IO_STREAM_H
#define ASSAY_IO_STREAM_H

#include "base/context.h"

/* Its bytes have an arena of their own, so that they outlive a rewind of the context's. */
typedef struct Stream {
    const char *path; /* NULL while it is closed */
    int descriptor;
    Arena arena;
    char *bytes;
    size_t length;
    size_t capacity;
    size_t whole_lines; /* the length of those that have their ends */
    size_t line_count;
    bool has_ended;
} Stream;

/* Whether the path is of a pipe, socket or terminal. "-" is standard input. */
bool path_is_stream(const char *path);

/* Close it even if opening fails. */
MUST_USE Status stream_open(Context *context, const char *path, Stream *stream);
void stream_close(Stream *stream);

/* Waits until one of the streams that are open has another line or ends, and takes what they have.
 * One that never pauses gives about as much again as it has given. */
MUST_USE Status streams_await(Context *context, Stream *streams, size_t count);

#endif
