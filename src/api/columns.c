/* A report's tables as typed columns. */
#include "report/columns.h"
#include "api/arguments.h"

#include <math.h>

enum { ROWS_BETWEEN_POLLS = 1024 };

static Status give_column(Context *context, const FlatTable *table, size_t index,
                          assay_column_callback callback, void *user) {
    assay_column column = {.name = table->columns[index].name,
                           .row_count = view_row_count(table->view)};
    double *numbers = NULL;
    const char **texts = NULL;
    NEW_UNSET(context->arena, numbers, column.row_count);
    NEW_UNSET(context->arena, texts, column.row_count);
    for (size_t row = 0; row < column.row_count; row++) {
        Scalar scratch;
        const Value *cell = NULL;
        TRY(flat_cell(context->arena, table, row, index, &scratch, &cell));
        numbers[row] = assay_value_number(cell);
        texts[row] = assay_value_text(cell);
        column.type = assay_value_type(cell) > column.type ? assay_value_type(cell) : column.type;
    }
    column.numbers = numbers;
    column.texts = column.type == ASSAY_TEXT ? texts : NULL;
    return callback(user, &column);
}

static Status give_table(Context *context, const Report *report, const char *name,
                         assay_column_callback callback, void *user) {
    FlatTable table;
    TRY(flat_table_open(context, report, name, &table));
    for (size_t i = 0; i < table.column_count; i++) {
        const ArenaMark mark = arena_mark(context->arena);
        TRY(progress_poll(context));
        TRY(give_column(context, &table, i, callback, user));
        arena_rewind(context->arena, mark);
    }
    return report->out_of_memory ? ASSAY_OUT_OF_MEMORY : ASSAY_OK;
}

/* A stream is made row by row, so all of its columns are held at once. */
static Status give_stream(Context *context, const RowStream *stream, assay_column_callback callback,
                          void *user) {
    const size_t rows = stream->row_count;
    const size_t last = stream->column_count - 1;
    double *cells = NULL;
    const char **labels = NULL;
    NEW(context->arena, cells, stream->column_count);
    double *numbers = arena_allocate_unset(context->arena, rows, (last + 1) * sizeof *numbers);
    TRY(allocated(numbers));
    if (stream->labels != NULL) {
        NEW_UNSET(context->arena, labels, rows);
    }
    for (size_t row = 0; row < rows; row++) {
        TRY(row % ROWS_BETWEEN_POLLS == 0 ? progress_poll(context) : ASSAY_OK);
        stream->fill(stream->state, row, cells);
        if (labels != NULL) {
            labels[row] = stream->labels[(size_t)cells[last]];
            cells[last] = NAN;
        }
        for (size_t i = 0; i <= last; i++) {
            numbers[i * rows + row] = cells[i];
        }
    }
    for (size_t i = 0; i <= last; i++) {
        const bool has_labels = i == last && labels != NULL;
        TRY(callback(user, &(assay_column){stream->names[i], has_labels ? ASSAY_TEXT : ASSAY_NUMBER,
                                           rows, numbers + i * rows, has_labels ? labels : NULL}));
    }
    return ASSAY_OK;
}

assay_status assay_report_columns(const assay_report *report, const char *table,
                                  assay_column_callback callback,
                                  assay_progress_callback on_progress, void *user,
                                  assay_error *error) {
    if (report == NULL || callback == NULL) {
        return refuse_null(__func__, error);
    }
    Call call;
    TRY(call_open(&call, error));
    progress_watch(&call.context, on_progress, user);
    return call_close(&call, table == NULL && report->stream.fill != NULL
                                 ? give_stream(&call.context, &report->stream, callback, user)
                                 : give_table(&call.context, report, table, callback, user));
}
