/* Writing a file whole or not at all: the bytes go to a draft beside it, which takes its place on
 * commit. A device or a pipe is written directly. */
#ifndef ASSAY_IO_OUTPUT_FILE_H
#define ASSAY_IO_OUTPUT_FILE_H

#include <limits.h>

#include "base/context.h"
#include "base/text.h"

/* Zeroed, it is closed. */
typedef struct OutputFile {
    bool is_open;
    int descriptor;
    const char *path;
    const char *destination; /* `path` with links followed; NULL when writing directly */
    const char *draft;       /* NULL while the draft has no name */
} OutputFile;

typedef struct PathParts {
    char folder[PATH_MAX]; /* ends in a slash */
    const char *name;      /* within the path */
} PathParts;

PathParts path_parts(const char *path);

/* Whether the path names a descriptor of this process, such as /dev/stdout, which is added to. */
bool output_is_stream(const char *path);

/* Refuses a path that could not be written, or that holds a database. It touches nothing. */
MUST_USE Status output_check(Context *context, const char *path);

MUST_USE Status output_open(Context *context, const char *path, OutputFile *file);
MUST_USE Status output_write(Context *context, OutputFile *file, const char *bytes, size_t length);
MUST_USE Status output_write_buffer(Context *context, OutputFile *file, const Buffer *buffer);

/* Commits if `status` is ASSAY_OK and discards otherwise; returns the first failure. */
MUST_USE Status output_close(Context *context, OutputFile *file, Status status);

MUST_USE Status output_write_whole(Context *context, const char *path, const char *bytes,
                                   size_t length);

#endif
