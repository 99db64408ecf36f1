/* Reading a table from text that a test supplies. */
#include "text_table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ReadOptions default_reading(Context *context) {
    ReadOptions options = {0};
    assert_ok(context, parameters_reset(context, read_options.parameters, &options));
    return options;
}

static Status choose_by_letter(Context *context, void *state, const Table *header,
                               ColumnUse *uses) {
    (void)context;
    static const char letters[] = "GNLES";
    const char *wanted = state;
    assert_int_equal(strlen(wanted), header->column_count);
    for (size_t i = 0; i < header->column_count; i++) {
        uses[i] = (ColumnUse)(strchr(letters, wanted[i]) - letters);
    }
    return ASSAY_OK;
}

Status read_bytes(Context *context, const char *bytes, size_t length, ReadOptions options,
                  const char *uses, Table *table) {
    const char *folder = getenv("TMPDIR");
    char *path = arena_format(context->arena, "%s/assay-XXXXXX", folder != NULL ? folder : "/tmp");
    TRY(allocated(path));
    const int descriptor = mkstemp(path);
    assert_int_equal(write(descriptor, bytes, length), length);
    close(descriptor);
    const ColumnChooser chooser = {.choose = choose_by_letter, .state = (void *)uses};
    const Status status =
        read_table(context, (Input){.path = path}, &options, uses != NULL ? &chooser : NULL, table);
    unlink(path);
    return status;
}

const char *table_summary(Context *context, const Table *table) {
    Buffer text = {.arena = context->arena};
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        buffer_format(&text, "%s%s=", i > 0 ? " " : "", column->name);
        for (size_t row = 0; row < table->row_count && column->type != COLUMN_SKIPPED; row++) {
            buffer_add(&text, row > 0 ? "," : "");
            if (column_is_missing(column, row)) {
                buffer_add(&text, "?");
            } else if (column->type == COLUMN_NUMERIC) {
                buffer_add_number(&text, column->numbers[row]);
            } else {
                buffer_format(&text, "<%s>", column->levels[column->codes[row]]);
            }
        }
    }
    return buffer_text(&text);
}
