/* Opening compressed bytes, within limits that stop a small file from filling memory. */
#ifndef ASSAY_IO_UNPACK_H
#define ASSAY_IO_UNPACK_H

#include "io/source.h"

struct archive;

/* Replaces the source's bytes if they are gzip, zstd or xz. */
MUST_USE Status source_unpack(Context *context, Source *source);

/* How much has been unpacked from one file, and from how much. A zip's entries share one. */
typedef struct Unpacked {
    uint64_t consumed;
    uint64_t produced;
} Unpacked;

/* The same limits, for a format that unpacks its own parts. `cure` is what to do with a trusted
 * file that is past them. */
MUST_USE Status check_unpacked(Context *context, const char *path, Unpacked size, const char *cure);

/* NULL when memory is short: libarchive can crash if it runs out while opening a file. */
struct archive *unpack_reader_new(void);

/* Reads the entry at which libarchive stands into `result`, which comes with only its path.
 * `format` names the compression for messages. Close `result` even if this fails. */
MUST_USE Status unpack_entry(Context *context, struct archive *archive, const char *format,
                             Unpacked *earlier, Source *result);

#endif
