/* Writing a file whole or not at all: the bytes go to a temporary file beside it, which takes its
 * place on commit. A device or a pipe is written directly. */
#ifndef ASSAY_BASE_OUTPUT_FILE_H
#define ASSAY_BASE_OUTPUT_FILE_H

#include "base/context.h"
#include "base/text.h"

/* Zeroed, it is closed. */
typedef struct OutputFile {
    bool is_open;
    int descriptor;
    const char *path;
    const char *destination; /* `path` with links followed */
    const char *temporary;   /* NULL when writing directly */
} OutputFile;

/* Whether writing to `path` would replace the file `other`, which need not exist yet. */
bool output_replaces(const char *path, const char *other);

MUST_USE Status output_open(Context *context, const char *path, OutputFile *file);
MUST_USE Status output_write(Context *context, OutputFile *file, const char *bytes, size_t length);
MUST_USE Status output_write_buffer(Context *context, OutputFile *file, const Buffer *buffer);

/* Commits if `status` is ASSAY_OK and discards otherwise; returns the first failure. */
MUST_USE Status output_close(Context *context, OutputFile *file, Status status);

MUST_USE Status output_write_whole(Context *context, const char *path, const char *bytes,
                                   size_t length);

#endif
