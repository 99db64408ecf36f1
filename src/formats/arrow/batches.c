/* What all sources of batches share: checking an array, and wording a library's failure. */
#include "formats/arrow/batches.h"

#include <errno.h>
#include <string.h>

enum { ROOM_BYTES = 4 * 1024 * 1024 };

Status arrow_check_room(void) {
    return memory_has_room(ROOM_BYTES) ? ASSAY_OK : ASSAY_OUT_OF_MEMORY;
}

Status arrow_refuse(const BatchSource *source, int code, const char *cause) {
    if (code == ENOMEM && source->file == NULL) {
        return ASSAY_OUT_OF_MEMORY;
    }
    if (code == ENOMEM) { /* a damaged length may ask for any amount */
        return BAD_INPUT(source->context, "%s: ran out of memory, so it is too large or is damaged",
                         source->path);
    }
    cause = cause != NULL && cause[0] != '\0' ? cause : strerror(code);
    if (source->file == NULL) {
        return BAD_INPUT(source->context, "%s: the Arrow stream cannot be read: %.300s",
                         source->path, cause);
    }
    if (code == ENOTSUP) {
        return BAD_INPUT(source->context,
                         "%s: uses a part of %s that assay cannot read (%.300s); save it again "
                         "without that, or as CSV",
                         source->path, source->format, cause);
    }
    return BAD_INPUT(source->context,
                     "%s: is a damaged or truncated %s file (%.300s); copy or make it again",
                     source->path, source->format, cause);
}

Status arrow_offer(BatchSource *source, BatchScan *scan, size_t field,
                   const struct ArrowSchema *schema, const struct ArrowArray *array) {
    struct ArrowArrayView view;
    struct ArrowError error = {""};
    TRY(arrow_check_room());
    int code = ArrowArrayViewInitFromSchema(&view, schema, &error);
    if (code != NANOARROW_OK) {
        return arrow_refuse(source, code, error.message);
    }
    code = ArrowArrayViewSetArray(&view, array, &error);
    const Status status = code == NANOARROW_OK ? scan->take(scan, field, &view)
                                               : arrow_refuse(source, code, error.message);
    ArrowArrayViewReset(&view);
    return status;
}
