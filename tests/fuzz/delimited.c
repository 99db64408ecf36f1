/* The target for delimited text, which also holds the quick paths to the plain ones. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/processor.h"
#include "invariants.h"
#include "require.h"
#include "targets.h"

static void check_same_cell(const Column *a, const Column *b, size_t row) {
    REQUIRE(column_is_missing(a, row) == column_is_missing(b, row));
    if (!column_is_missing(a, row)) {
        REQUIRE(a->type == COLUMN_NUMERIC
                    ? a->numbers[row] == b->numbers[row]
                    : text_equal(a->levels[a->codes[row]], b->levels[b->codes[row]]));
    }
}

static void check_same_table(const Table *a, const Table *b) {
    REQUIRE(a->row_count == b->row_count && a->column_count == b->column_count);
    for (size_t i = 0; i < a->column_count; i++) {
        REQUIRE(a->columns[i].type == b->columns[i].type);
        for (size_t row = 0; row < a->row_count; row++) {
            check_same_cell(&a->columns[i], &b->columns[i], row);
        }
    }
}

static Status choose_names(Context *context, void *state, const Table *header, ColumnUse *uses) {
    (void)context;
    (void)state;
    for (size_t i = 0; i < header->column_count; i++) {
        uses[i] = USE_NAMES;
    }
    return ASSAY_OK;
}

/* A cell that is written as a plain number must have been read as that number. */
static void check_numbers(const Table *table, const Table *written) {
    REQUIRE(table->row_count == written->row_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const Column *words = &written->columns[i];
        if (column->type != COLUMN_NUMERIC || words->type != COLUMN_NOMINAL) {
            continue;
        }
        for (size_t row = 0; row < table->row_count; row++) {
            const char *text =
                column_is_missing(words, row) ? "" : words->levels[words->codes[row]];
            double value = 0;
            REQUIRE(!number_parse(text, strlen(text), &value) || !isfinite(value) ||
                    value == column->numbers[row]);
        }
    }
}

Status fuzz_delimited(Context *context, const Scene *scene) {
    const Input input = scene->inputs[0];
    ReadOptions options = {0};
    TRY(scene_settings(context, scene, &read_options, &options));
    Table table;
    Table other;
    const Status status = read_table(context, input, &options, NULL, &table);
    processor_keep_portable(true);
    REQUIRE(read_table(context, input, &options, NULL, &other) == status);
    processor_keep_portable(false);
    if (check_status(context, status)) {
        check_table(&table);
        check_same_table(&table, &other);
    }
    if (status == ASSAY_OK && strstr(table.format, "decimal commas") == NULL) {
        const ColumnChooser names = {.choose = choose_names};
        REQUIRE(read_table(context, input, &options, &names, &other) == ASSAY_OK);
        check_numbers(&table, &other);
    }
    *context->error = (Error){0};
    return fuzz_dataset(context, scene);
}
