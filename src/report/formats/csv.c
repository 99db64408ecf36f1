/* The CSV format: one of the report's tables, with every row and every digit. */
#include "base/csv_field.h"
#include "report/columns.h"
#include "report/display.h"
#include "report/format.h"

typedef struct CsvSettings {
    const char *table;
    bool quote;
} CsvSettings;

static void add_quoted(Buffer *output, const char *text) {
    buffer_add(output, "\"");
    for (const char *at = text; *at != '\0'; at++) {
        buffer_add_bytes(output, at, 1);
        buffer_add(output, *at == '"' ? "\"" : "");
    }
    buffer_add(output, "\"");
}

static Status add_text(Buffer *output, bool quote, const char *text) {
    TRY(allocated(text = display_safe(output->arena, text)));
    if (quote && *text != '\0') {
        add_quoted(output, text);
    } else {
        buffer_add_csv_field(output, text);
    }
    return ASSAY_OK;
}

static Status render(Context *context, const Report *report, const void *given, Buffer *output) {
    const CsvSettings *settings = given;
    if (report->stream.fill != NULL && settings->table == NULL) {
        const RowMarks marks = {.start = "", .end = "\n", .between = "", .quote = ""};
        stream_write_names(&report->stream, marks, output);
        return stream_write_rows(context, &report->stream, marks, output);
    }
    FlatTable table;
    TRY(flat_table_open(context, report, settings->table, &table));
    for (size_t i = 0; i < table.column_count; i++) {
        TRY(add_text(output, settings->quote, table.columns[i].name));
        buffer_add(output, i + 1 < table.column_count ? "," : "\n");
    }
    for (size_t row = 0; row < view_row_count(table.view); row++) {
        for (size_t i = 0; i < table.column_count; i++) {
            Scalar scratch;
            const Value *cell = NULL;
            TRY(flat_cell(context->arena, &table, row, i, &scratch, &cell));
            if (assay_value_type(cell) == ASSAY_TEXT) {
                TRY(add_text(output, settings->quote, assay_value_text(cell)));
            } else {
                buffer_add_scalar(output, cell);
            }
            buffer_add(output, i + 1 < table.column_count ? "," : "\n");
        }
    }
    return ASSAY_OK;
}

static const Parameter parameters[] = {
    {PARAMETER(TEXT, "table", CsvSettings, table),
     .help = "the table to write, in place of the main one; a wrong name lists them"},
    {PARAMETER(SWITCH, "quote", CsvSettings, quote), .fallback = "no",
     .help = "for programs: quote all of a table's text, and leave formulas unguarded"},
    {0},
};

const Format csv_format = {
    .entry = {"csv", "one table with every row and digit, for a spreadsheet or a script",
              parameters, sizeof(CsvSettings)},
    .extension = ".csv",
    .render = render,
};
