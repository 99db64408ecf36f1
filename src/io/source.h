/* Getting a file's bytes as UTF-8. */
#ifndef ASSAY_IO_SOURCE_H
#define ASSAY_IO_SOURCE_H

#include "base/context.h"
#include "io/field.h"

/* A file's content as UTF-8, without a byte-order mark. `bytes` need not end in NUL. */
typedef struct Source {
    const char *path; /* as typed, or "standard input" */
    const char *bytes;
    size_t length;
    const char *encoding; /* what it was converted from; NULL if it was UTF-8 */
    bool is_mapped;
    void *storage; /* the mapping or allocation that holds `bytes` */
    size_t storage_size;
} Source;

/* `path` may be "-", and the file compressed. `encoding` is NULL to work it out. Close the source
 * even if opening fails. */
MUST_USE Status source_open(Context *context, const char *path, const char *encoding,
                            Source *source);
void source_close(Context *context, Source *source);

/* The two steps of source_open, for a caller that takes binary files too. */
MUST_USE Status source_open_bytes(Context *context, const char *path, Source *source);
MUST_USE Status source_as_text(Context *context, const char *encoding, Source *source);

/* As source_open_bytes, for bytes that have been read from the path already. */
MUST_USE Status source_open_copy(Context *context, const char *path, const char *bytes,
                                 size_t length, Source *source);

/* Says that these bytes have been passed, so that a mapped file need not stay in memory. They can
 * still be read. */
void source_pass(const Source *source, const char *from, const char *to);

/* The line, counted from 1, that holds a byte. */
size_t source_line(const Source *source, const char *byte);

/* Checks that the bytes are text, drops a byte-order mark, and converts them if need be. */
MUST_USE Status source_decode(Context *context, const char *encoding, Source *source);

/* At the start of the text, or below its first `skipped_lines` if that is positive. */
Cursor source_cursor(const Source *source, int64_t skipped_lines);

/* The bytes with which a kind of file starts. */
typedef struct Signature {
    const char *bytes;
    size_t length;
    const char *meaning;
} Signature;

/* The first that the source starts with, or NULL. */
const Signature *source_signature(const Source *source, const Signature *signatures, size_t count);

#endif
