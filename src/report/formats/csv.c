/* The CSV format: one of the report's tables, with every row and every digit. */
#include "base/csv_field.h"
#include "report/display.h"
#include "report/format.h"
#include "report/formats/document.h"

typedef struct CsvSettings {
    const char *table;
    bool quote;
} CsvSettings;

static const char *const estimate_parts[] = {"low", "high", "method"};

static void add_quoted(Buffer *output, const char *text) {
    buffer_add(output, "\"");
    for (const char *at = text; *at != '\0'; at++) {
        buffer_add_bytes(output, at, 1);
        buffer_add(output, *at == '"' ? "\"" : "");
    }
    buffer_add(output, "\"");
}

static Status add_text(Buffer *output, bool quote, const char *text) {
    TRY(allocated(text));
    TRY(allocated(text = display_safe(output->arena, text)));
    if (quote && *text != '\0') {
        add_quoted(output, text);
    } else {
        buffer_add_csv_field(output, text);
    }
    return ASSAY_OK;
}

static void add_scalar(Buffer *output, const Value *value) {
    const assay_type type = assay_value_type(value);
    if (type == ASSAY_TEXT) {
        buffer_add(output, assay_value_text(value));
    } else if (type == ASSAY_BOOLEAN) {
        buffer_add(output, assay_value_number(value) != 0 ? "true" : "false");
    } else if (type == ASSAY_INTEGER || type == ASSAY_NUMBER) {
        buffer_add_number(output, assay_value_number(value));
    }
}

static Status add_field(Buffer *output, bool quote, const Value *value) {
    if (assay_value_type(value) == ASSAY_TEXT) {
        return add_text(output, quote, assay_value_text(value));
    }
    if (assay_value_type(value) != ASSAY_LIST) {
        add_scalar(output, value);
        return ASSAY_OK;
    }
    Buffer items = {.arena = output->arena};
    for (size_t i = 0; i < assay_value_count(value); i++) {
        buffer_add(&items, i == 0 ? "" : ", ");
        add_scalar(&items, assay_value_at(value, i));
    }
    const char *joined = NULL;
    TRY(buffer_finish(&items, &joined));
    return add_text(output, quote, joined);
}

static bool holds_estimates(const View *view, const ViewColumn *column) {
    for (size_t row = 0; row < assay_value_count(view->rows); row++) {
        if (value_is_estimate(assay_value_find(assay_value_at(view->rows, row), column->path))) {
            return true;
        }
    }
    return false;
}

/* An estimate headed "gap" is gap, gap_low, gap_high and gap_method; one headed "value" is value,
 * low, high and method. */
static Status add_header(Buffer *output, bool quote, const ViewColumn *column, bool is_estimate) {
    const char *name = *column->header == '\0' ? column->path : column->header;
    const bool is_bare = text_equal(name, "value");
    TRY(add_text(output, quote, name));
    for (size_t part = 0; is_estimate && part < COUNT_OF(estimate_parts); part++) {
        buffer_add(output, ",");
        TRY(add_text(output, quote,
                     is_bare ? estimate_parts[part]
                             : arena_format(output->arena, "%s_%s", name, estimate_parts[part])));
    }
    return ASSAY_OK;
}

static Status add_cell(Buffer *output, bool quote, const Value *value, bool is_estimate) {
    TRY(add_field(output, quote,
                  value_is_estimate(value) ? assay_value_find(value, "value") : value));
    for (size_t part = 0; is_estimate && part < COUNT_OF(estimate_parts); part++) {
        buffer_add(output, ",");
        TRY(add_field(output, quote, assay_value_find(value, estimate_parts[part])));
    }
    return ASSAY_OK;
}

static Status render(Context *context, const Report *report, const void *settings, Buffer *output) {
    if (report->stream.fill != NULL && ((const CsvSettings *)settings)->table == NULL) {
        const RowMarks marks = {.start = "", .end = "\n", .between = "", .quote = ""};
        stream_write_names(&report->stream, marks, output);
        return stream_write_rows(context, &report->stream, marks, output);
    }
    const Block *table = NULL;
    TRY(find_table(context, report, ((const CsvSettings *)settings)->table, AUDIENCE_PROGRAMS,
                   &table));
    if (table == NULL) {
        return BAD_USAGE(context, "this report has no table to write as CSV; use ⟦--format json⟧");
    }
    const View *view = table->view;
    const bool quote = ((const CsvSettings *)settings)->quote;
    bool *is_estimate = NULL;
    NEW(context->arena, is_estimate, view->column_count);
    for (size_t i = 0; i < view->column_count; i++) {
        is_estimate[i] = holds_estimates(view, &view->columns[i]);
        TRY(add_header(output, quote, &view->columns[i], is_estimate[i]));
        buffer_add(output, i + 1 < view->column_count ? "," : "\n");
    }
    for (size_t row = 0; row < view_row_count(view); row++) {
        for (size_t i = 0; i < view->column_count; i++) {
            Scalar scratch;
            TRY(add_cell(output, quote, view_cell(view, row, &view->columns[i], &scratch),
                         is_estimate[i]));
            buffer_add(output, i + 1 < view->column_count ? "," : "\n");
        }
    }
    return ASSAY_OK;
}

static const Parameter parameters[] = {
    {.name = "table",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(CsvSettings, table),
     .help = "the table to write, in place of the main one; a wrong name lists them"},
    {.name = "quote",
     .kind = PARAMETER_SWITCH,
     .offset = offsetof(CsvSettings, quote),
     .fallback = "no",
     .help = "for programs: quote all of a table's text, and leave formulas unguarded"},
    {0}};

const Format csv_format = {
    .entry = {.name = "csv",
              .summary = "one table with every row and digit, for a spreadsheet or a script",
              .parameters = parameters,
              .settings_size = sizeof(CsvSettings)},
    .extension = ".csv",
    .render = render,
};
