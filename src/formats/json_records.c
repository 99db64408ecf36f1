/* JSON Lines, and JSON arrays of records: each record is a row, and each key a column. */
#include "base/limits.h"
#include "base/number.h"
#include "formats/builder.h"
#include "formats/json.h"
#include "io/path.h"
#include "io/source.h"
#include <math.h>
#include <string.h>

enum { MAX_KEYS_SHOWN = 5 };

typedef struct Records {
    Builder builder;
    size_t *last_rows; /* by column: the latest row to have its key, from 1 */
    size_t last_row_capacity;
    Buffer key;
    size_t closing_column; /* the last flat key of the latest record */
    bool closings_differ;
} Records;

static bool recognises_json(const Source *source) {
    const char *at = source->bytes;
    const char *end = at + source->length;
    const bool opens_array = json_peek(&at, end) == '[';
    at += opens_array;
    const bool opens_record = json_peek(&at, end) == '{';
    at += opens_record;
    return (opens_record && json_peek(&at, end) == '"') ||
           path_has_extension(source->path, ".json") ||
           path_has_extension(source->path, ".jsonl") ||
           path_has_extension(source->path, ".ndjson");
}

static Status refuse_value(const Builder *builder, size_t column, const char *fault) {
    return BAD_INPUT(builder->context, "%s, line %zu, column '%s': %s; mend it, or make it null",
                     builder->source->path, builder->line, builder->names.names[column], fault);
}

/* A whole number with more digits than a double holds is an id, and stays a word. */
static Status add_bare_value(Builder *builder, size_t column, Field text) {
    double number = 0;
    if (number_parse(text.text, text.length, &number)) {
        bool is_id = text.length - (*text.text == '-') > EXACT_DIGITS;
        for (size_t i = 1; is_id && i < text.length; i++) {
            is_id = is_digit(text.text[i]);
        }
        return is_id ? builder_word(builder, column, text.text, text.length)
                     : builder_number(builder, column, number);
    }
    if (field_is_folded(text, "true") || field_is_folded(text, "false")) {
        return builder_word(builder, column, ascii_lower(*text.text) == 't' ? "true" : "false",
                            text.length);
    }
    if (field_is_folded(text, "null")) {
        return ASSAY_OK;
    }
    if (field_is_folded(text, "nan")) {
        return builder_number(builder, column, NAN);
    }
    const bool is_infinite =
        field_is_folded(text, "infinity") || field_is_folded(text, "-infinity");
    return refuse_value(builder, column,
                        is_infinite ? "the number is infinite"
                                    : "the value is not valid JSON, or is too large");
}

static Status add_value(Builder *builder, size_t column, const Json *value) {
    if (json_starts(value, '{') || json_starts(value, '[')) {
        builder->columns[column].is_ignored = true;
        return ASSAY_OK;
    }
    if (!json_starts(value, '"')) {
        return add_bare_value(builder, column, value->text);
    }
    const Field text = json_content(value);
    return memchr(text.text, '\0', text.length) != NULL
               ? refuse_value(builder, column, "the text holds \\u0000")
               : builder_word(builder, column, text.text, text.length);
}

static Status find_column(Records *records, const Json *member, size_t *column) {
    Builder *builder = &records->builder;
    const Field key = json_key(member);
    const char *name = NULL;
    records->key.length = 0;
    buffer_add_bytes(&records->key, key.text, key.length);
    TRY(buffer_finish(&records->key, &name));
    TRY(builder_column(builder, name, column));
    RESERVE(builder->context->arena, records->last_rows, records->last_row_capacity, *column + 1);
    if (records->last_rows[*column] == builder->row_count) {
        return BAD_INPUT(builder->context, "%s, line %zu: the record has a key twice; keep one",
                         builder->source->path, builder->line);
    }
    records->last_rows[*column] = builder->row_count;
    return ASSAY_OK;
}

static Status add_record(Records *records, const Json *record) {
    Builder *builder = &records->builder;
    const size_t line = json_line(record);
    if (!json_starts(record, '{')) {
        return BAD_INPUT(builder->context,
                         "%s, line %zu: holds a list where a record should be; write each row as "
                         "{\"column\": value, ...}",
                         builder->source->path, line);
    }
    if (record->text.length > MAX_FIELD_BYTES) {
        return BAD_INPUT(builder->context,
                         "%s, line %zu: the record is longer than the limit of %s bytes; write one "
                         "record for each row",
                         builder->source->path, line, number_count(MAX_FIELD_BYTES).text);
    }
    TRY(builder_next_row(builder, line));
    size_t closing = 0;
    for (const Json *member = json_first(record); member != NULL; member = member->next) {
        size_t column = 0;
        TRY(find_column(records, member, &column));
        TRY(add_value(builder, column, member));
        closing = builder->columns[column].is_ignored ? closing : column;
    }
    records->closings_differ |= builder->row_count > 1 && closing != records->closing_column;
    records->closing_column = closing;
    return ASSAY_OK;
}

static Status note_nested(const Builder *builder, const Table *table) {
    Context *context = builder->context;
    TextList names = {0};
    for (size_t column = 0; column < builder->names.count; column++) {
        if (builder->columns[column].is_ignored) {
            TRY(text_list_add(context->arena, &names, builder->names.names[column]));
        }
    }
    if (names.count == builder->names.count) {
        return BAD_INPUT(context,
                         "%s: has no records of plain values; write each row as {\"column\": "
                         "value, ...}, as pandas does with to_json(orient='records')",
                         table->source);
    }
    if (names.count > 0) {
        Buffer list = {.arena = context->arena};
        buffer_add_names(&list, names.items, names.count, MAX_KEYS_SHOWN);
        add_note(context, NOTE_UNUSED_COLUMN,
                 "%s: left out column%s %s, since a list or an object is not one value. To use a "
                 "part, give it a key of its own.",
                 table->name, plural(names.count), buffer_text(&list));
    }
    return ASSAY_OK;
}

/* The default target. A key that ends every record stays last, though others may first appear after
 * it. */
static size_t last_column(const Records *records) {
    const BuiltColumn *columns = records->builder.columns;
    if (!records->closings_differ && !columns[records->closing_column].is_ignored) {
        return records->closing_column;
    }
    size_t last = records->builder.names.count - 1;
    while (columns[last].is_ignored) {
        last--;
    }
    return last;
}

/* The caller never saw the nested columns, so it can only have said that it knows no such name. */
static Status explain_refusal(const Builder *builder, Status status) {
    Context *context = builder->context;
    for (size_t column = 0; column < builder->names.count; column++) {
        const char *quoted = arena_format(context->arena, "'%s'", builder->names.names[column]);
        TRY(allocated(quoted));
        if (builder->columns[column].is_ignored && strstr(context->error->message, quoted)) {
            return BAD_INPUT(context,
                             "%s, column %s: holds lists or objects, so it is always left out; "
                             "give any part that you need a key of its own",
                             builder->source->path, quoted);
        }
    }
    return status;
}

static Status read_json(Context *context, const Source *source, const ReadOptions *options,
                        const ColumnChooser *chooser, Table *table) {
    Records records = {.builder = builder_start(context, source, NAN), .key.arena = context->arena};
    JsonReader reader;
    json_open(context, source, options->skip, &reader);
    const bool is_array = json_peek(&reader.at, source->bytes + source->length) == '[';
    Status status = ASSAY_OK;
    for (const Json *record = NULL;
         status == ASSAY_OK && (record = json_next_record(&reader, MAX_JSON_DEPTH + 1)) != NULL;) {
        status = add_record(&records, record);
    }
    TRY(json_close(&reader, status));
    TRY(note_nested(&records.builder, table));
    status = builder_finish(&records.builder, is_array ? "JSON" : "JSON Lines",
                            last_column(&records), chooser, table);
    return status == ASSAY_BAD_INPUT || status == ASSAY_BAD_USAGE
               ? explain_refusal(&records.builder, status)
               : status;
}

const Reader json_reader = {
    .entry = {.name = "json", .summary = "JSON Lines, or a JSON array of flat records"},
    .recognises = recognises_json,
    .read = read_json};
