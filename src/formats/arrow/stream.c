/* Gathers a caller's batches, since a stream can be read only once and lists take two passes. */
#include "formats/arrow/stream.h"

#include "formats/arrow/import.h"
#include <errno.h>

typedef struct Batches {
    struct ArrowSchema schema;
    struct ArrowArray *items;
    size_t count;
    size_t capacity;
} Batches;

void arrow_release_batch(struct ArrowArray *batch) {
    if (batch != NULL && batch->release != NULL) {
        batch->release(batch);
    }
}

void arrow_release_stream(struct ArrowArrayStream *stream) {
    if (stream != NULL && stream->release != NULL) {
        stream->release(stream);
    }
}

/* A batch may be a slice of its fields' arrays. */
static Status offer_slice(BatchSource *source, BatchScan *scan, size_t field,
                          const struct ArrowArray *batch) {
    struct ArrowArray slice = *batch->children[field];
    if (batch->offset < 0 || batch->offset > slice.length - batch->length) {
        return arrow_refuse(source, EINVAL, "a column is shorter than its batch");
    }
    if (slice.length != batch->length) {
        slice.offset += batch->offset;
        slice.length = batch->length;
        slice.null_count = slice.null_count == 0 ? 0 : -1;
    }
    return arrow_offer(source, scan, field, source->schema->children[field], &slice);
}

static Status scan_batches(BatchSource *source, BatchScan *scan) {
    const Batches *batches = source->state;
    for (size_t at = 0; at < batches->count && !scan->is_done; at++) {
        for (size_t i = 0; i < scan->field_count; i++) {
            TRY(offer_slice(source, scan, (size_t)scan->fields[i], &batches->items[at]));
        }
    }
    return ASSAY_OK;
}

static Status gather(BatchSource *source, struct ArrowArrayStream *stream, Batches *batches) {
    int code = stream->get_schema(stream, &batches->schema);
    if (code != 0) {
        batches->schema.release = NULL;
    } else if (!text_equal(batches->schema.format, "+s")) {
        return arrow_refuse(source, EINVAL, "it holds one array, and a table needs record batches");
    }
    while (code == 0) {
        RESERVE(source->context->arena, batches->items, batches->capacity, batches->count + 1);
        struct ArrowArray *batch = &batches->items[batches->count];
        code = stream->get_next(stream, batch);
        if (code != 0) {
            break;
        }
        if (batch->release == NULL) {
            return ASSAY_OK;
        }
        batches->count++;
        if (batch->n_children != batches->schema.n_children || batch->length < 0 ||
            batch->null_count > 0) {
            return arrow_refuse(source, EINVAL,
                                "a batch does not fit the schema, or has null rows");
        }
        source->expected_rows += (size_t)batch->length;
    }
    return arrow_refuse(source, code, stream->get_last_error(stream));
}

Status arrow_read_stream(Context *context, const char *name, struct ArrowArrayStream *stream,
                         StreamedTable *streamed) {
    *streamed = (StreamedTable){0};
    if (stream == NULL || stream->release == NULL) {
        return BAD_USAGE(context, "%s: the Arrow stream is NULL, or already released", name);
    }
    Batches batches = {0};
    BatchSource source = {.context = context,
                          .path = name,
                          .schema = &batches.schema,
                          .scan = scan_batches,
                          .state = &batches};
    Status status = gather(&source, stream, &batches);
    source.may_lend = batches.count == 1;
    if (status == ASSAY_OK) {
        status = arrow_read_all(&source, &streamed->table, &streamed->were_numbers);
    }
    streamed->lent = status == ASSAY_OK && source.may_lend ? batches.items : NULL;
    for (size_t at = 0; streamed->lent == NULL && at < batches.count; at++) {
        arrow_release_batch(&batches.items[at]);
    }
    if (batches.schema.release != NULL) {
        batches.schema.release(&batches.schema);
    }
    return status;
}
