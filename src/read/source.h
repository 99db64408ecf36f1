/* Getting a file's bytes as UTF-8. */
#ifndef ASSAY_READ_SOURCE_H
#define ASSAY_READ_SOURCE_H

#include "read/reader.h"

/* `path` may be "-". `encoding` is NULL to work it out. Close the source even if opening fails. */
MUST_USE Status source_open(Context *context, const char *path, const char *encoding,
                            Source *source);
void source_close(Context *context, Source *source);

/* Says that these bytes have been passed, so that a mapped file need not stay in memory. They can
 * still be read. */
void source_pass(const Source *source, const char *from, const char *to);

/* The line, counted from 1, that holds a byte. */
size_t source_line(const Source *source, const char *byte);

/* Checks that the bytes are text, drops a byte-order mark, and converts them if need be. */
MUST_USE Status source_decode(Context *context, const char *encoding, Source *source);

#endif
