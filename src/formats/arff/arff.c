/* Weka's attribute-relation file format, read as a Table. */
#include "formats/arff/arff.h"
#include "base/text.h"
#include "io/path.h"
#include <string.h>

static Scanner start_of(Context *context, const Source *source) {
    return (Scanner){.context = context,
                     .path = source->path,
                     .at = source->bytes,
                     .end = source->bytes + source->length,
                     .line = 1};
}

static bool recognises_arff(const Source *source) {
    if (path_has_extension(source->path, ".arff")) {
        return true;
    }
    Scanner scanner = start_of(NULL, source);
    scanner_find_content(&scanner);
    Token first = {.kind = TOKEN_WORD, .text = scanner.at};
    while (scanner.at < scanner.end && strchr(" \t\r\n'\"", *scanner.at++) == NULL) {
        first.length++;
    }
    return token_is(first, "@relation") || token_is(first, "@attribute");
}

static Column column_of(const Attribute *attribute) {
    const AttributeKind kind = attribute->kind;
    if (kind == ATTRIBUTE_SKIPPED) {
        return (Column){.name = attribute->name, .type = COLUMN_SKIPPED};
    }
    const bool is_numeric = kind == ATTRIBUTE_NUMERIC || kind == ATTRIBUTE_DATE;
    return (Column){.name = attribute->name,
                    .type = is_numeric ? COLUMN_NUMERIC : COLUMN_NOMINAL,
                    .numbers = attribute->numbers,
                    .codes = attribute->codes,
                    .levels = attribute->levels.names,
                    .level_count = attribute->levels.count,
                    .declared = true,
                    .is_free_text = kind == ATTRIBUTE_STRING,
                    .is_date = kind == ATTRIBUTE_DATE};
}

static void describe_columns(const Attributes *attributes, Table *table) {
    for (size_t index = 0; index < attributes->count; index++) {
        table->columns[index] = column_of(&attributes->items[index]);
    }
}

/* Declared types stand, so of the caller's wishes only skipping applies. */
static Status skip_unwanted(Context *context, const ColumnChooser *chooser, const Table *header,
                            Attributes *attributes) {
    ColumnUse *uses = NULL;
    TRY(choose_columns(context, chooser, header, &uses));
    for (size_t index = 0; index < attributes->count; index++) {
        if (uses[index] == USE_SKIP) {
            attributes->items[index].kind = ATTRIBUTE_SKIPPED;
        }
    }
    return ASSAY_OK;
}

static Status read_arff(Context *context, const Source *source, const ReadOptions *options,
                        const ColumnChooser *chooser, Table *table) {
    Scanner scanner = start_of(context, source);
    while ((int64_t)scanner.line <= options->skip && scanner.at < scanner.end) {
        scanner_next_line(&scanner);
    }
    Attributes attributes = {0};
    TRY(arff_read_header(&scanner, &attributes));
    TRY(allocated(table->format =
                      source->encoding == NULL
                          ? "ARFF"
                          : arena_format(context->arena, "ARFF (%s)", source->encoding)));
    table->column_count = attributes.count;
    NEW(context->arena, table->columns, attributes.count);
    describe_columns(&attributes, table);
    TRY(skip_unwanted(context, chooser, table, &attributes));
    TRY(arff_read_rows(&scanner, source, &attributes, table));
    describe_columns(&attributes, table);
    return ASSAY_OK;
}

const Reader arff_reader = {
    .entry = {.name = "arff", .summary = "Weka's format, with dense or sparse rows"},
    .recognises = recognises_arff,
    .read = read_arff};
