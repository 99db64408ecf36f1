/* Tables whose rows are made as they are written. */
#include "report/tree.h"

#include <string.h>

enum { DRAINED_BYTES = 1 << 18 };

static void put_row(const void *source, size_t index, Value *list) {
    const Report *report = source;
    const RowStream *stream = &report->stream;
    Value *row = put_list(list, NULL);
    stream->fill(stream->state, index, report->stream_cells);
    for (size_t i = 0; i < stream->column_count; i++) {
        if (stream->labels != NULL && i == stream->column_count - 1) {
            put_text(row, NULL, stream->labels[(size_t)report->stream_cells[i]]);
        } else {
            put_number(row, NULL, report->stream_cells[i]);
        }
    }
}

void report_stream(Report *report, const RowStream *stream) {
    const char **names =
        (const char **)report_allocate(report, stream->column_count, sizeof *names);
    void *state = report_allocate(report, 1, stream->state_size);
    report->stream_cells = report_allocate(report, stream->column_count, sizeof(double));
    if (names == NULL || state == NULL || report->stream_cells == NULL) {
        return;
    }
    Value *columns = put_list(report->root, "columns");
    for (size_t i = 0; i < stream->column_count; i++) {
        names[i] = report_copy(report, stream->names[i]);
        put_text(columns, NULL, names[i]);
    }
    report->stream = *stream;
    report->stream.names = names;
    report->stream.state = memcpy(state, stream->state, stream->state_size);
    report->stream_rows = put_deferred_list(report->root, "rows",
                                            (DeferredItems){stream->row_count, put_row, report, 1});
}

static void add_word(Buffer *output, const char *word, const char *quote) {
    buffer_add(output, quote);
    buffer_add(output, word);
    buffer_add(output, quote);
}

void stream_write_names(const RowStream *stream, RowMarks marks, Buffer *output) {
    for (size_t i = 0; i < stream->column_count; i++) {
        buffer_add(output, i == 0 ? marks.start : ",");
        add_word(output, stream->names[i], marks.quote);
    }
    buffer_add(output, marks.end);
}

Status stream_write_rows(Context *context, const RowStream *stream, RowMarks marks,
                         Buffer *output) {
    const size_t last = stream->column_count - 1;
    double *cells = NULL;
    NEW(context->arena, cells, stream->column_count);
    for (size_t row = 0; row < stream->row_count && !output->out_of_memory; row++) {
        stream->fill(stream->state, row, cells);
        buffer_add(output, row == 0 ? "" : marks.between);
        buffer_add(output, marks.start);
        for (size_t i = 0; i < last; i++) {
            buffer_add_number(output, cells[i]);
            buffer_add_bytes(output, ",", 1);
        }
        if (stream->labels != NULL) {
            add_word(output, stream->labels[(size_t)cells[last]], marks.quote);
        } else {
            buffer_add_number(output, cells[last]);
        }
        buffer_add(output, marks.end);
        if (output->drain != NULL && output->length >= DRAINED_BYTES && !output->out_of_memory) {
            TRY(output->drain(output->sink, output->bytes, output->length));
            output->length = 0;
        }
    }
    return ASSAY_OK;
}
