/* A loaded file: finding places in it, and letting it go. */
#include "io/source.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void source_close(Context *context, Source *source) {
    if (source->is_mapped) {
        munmap(source->storage, source->storage_size);
    } else if (source->storage != NULL) {
        arena_release(context->arena, source->storage);
    }
    *source = (Source){.path = source->path};
}

void source_pass(const Source *source, const char *from, const char *to) {
    if (!source->is_mapped) {
        return;
    }
    char *mapping = source->storage;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t first = (size_t)(from - mapping) / page * page;
    madvise(mapping + first, (size_t)(to - mapping) - first, MADV_DONTNEED);
}

size_t source_line(const Source *source, const char *byte) {
    size_t line = 1;
    for (const char *at = source->bytes; at < byte; at++) {
        line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    }
    return line;
}

Cursor source_cursor(const Source *source, int64_t skipped_lines) {
    Cursor cursor = {.at = source->bytes, .end = source->bytes + source->length, .line = 1};
    while ((int64_t)cursor.line <= skipped_lines && cursor.at < cursor.end) {
        skip_line(&cursor);
    }
    return cursor;
}

const Signature *source_signature(const Source *source, const Signature *signatures, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (source->length >= signatures[i].length &&
            memcmp(source->bytes, signatures[i].bytes, signatures[i].length) == 0) {
            return &signatures[i];
        }
    }
    return NULL;
}
