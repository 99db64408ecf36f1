/* JSON Lines, and JSON arrays of records: each record is a row, and each key a column. */
#include "base/limits.h"
#include "formats/builder.h"
#include "formats/json_stream.h"
#include "io/path.h"
#include "io/source.h"
#include <math.h>
#include <string.h>

enum { MAX_KEYS_SHOWN = 5 };

typedef struct Records {
    JsonStream stream;
    Builder builder;
    size_t closing_column; /* the last flat key of the latest record */
    bool closings_differ;
} Records;

static bool recognises_json(const Source *source) {
    Cursor cursor = source_cursor(source, 0);
    json_take(&cursor, '[');
    return (json_take(&cursor, '{') && json_peek(&cursor) == '"') ||
           path_has_extension(source->path, ".json") ||
           path_has_extension(source->path, ".jsonl") ||
           path_has_extension(source->path, ".ndjson");
}

static Status refuse_value(const Builder *builder, size_t column, const char *fault) {
    return BAD_INPUT(builder->context, "%s, line %zu, column '%s': %s; mend it, or make it null",
                     builder->source->path, builder->line, builder->names.names[column], fault);
}

static Status add_value(Builder *builder, size_t column, json_object *value) {
    switch (json_object_get_type(value)) {
    case json_type_null:
        return ASSAY_OK;
    case json_type_int:
    case json_type_double: {
        const double number = json_object_get_double(value);
        return isinf(number) ? refuse_value(builder, column, "the number is infinite")
                             : builder_number(builder, column, number);
    }
    case json_type_boolean: {
        const char *word = json_object_get_boolean(value) ? "true" : "false";
        return builder_word(builder, column, word, strlen(word));
    }
    case json_type_string: {
        const char *text = json_object_get_string(value);
        const size_t length = strlen(text);
        return length < (size_t)json_object_get_string_len(value)
                   ? refuse_value(builder, column, "the text holds \\u0000")
                   : builder_word(builder, column, text, length);
    }
    default:
        builder->columns[column].is_ignored = true;
        return ASSAY_OK;
    }
}

static Status read_record(Records *records) {
    JsonStream *stream = &records->stream;
    Builder *builder = &records->builder;
    TRY(json_stream_next(stream, MAX_FIELD_BYTES));
    if (!json_object_is_type(stream->value, json_type_object)) {
        return BAD_INPUT(stream->context,
                         "%s, line %zu: holds a list where a record should be; write each row as "
                         "{\"column\": value, ...}",
                         stream->source->path, stream->value_line);
    }
    if ((size_t)json_object_object_length(stream->value) < stream->member_count) {
        return BAD_INPUT(stream->context, "%s, line %zu: the record has a key twice; keep one",
                         stream->source->path, stream->value_line);
    }
    TRY(builder_next_row(builder, stream->value_line));
    size_t closing = 0;
    json_object_iter member;
    json_object_object_foreachC(stream->value, member) {
        size_t column = 0;
        TRY(builder_column(builder, member.key, &column));
        TRY(add_value(builder, column, member.val));
        closing = builder->columns[column].is_ignored ? closing : column;
    }
    records->closings_differ |= builder->row_count > 1 && closing != records->closing_column;
    records->closing_column = closing;
    return ASSAY_OK;
}

static Status read_array(Records *records) {
    Cursor *cursor = &records->stream.cursor;
    if (json_peek(cursor) != ']') {
        do {
            TRY(read_record(records));
        } while (json_take(cursor, ',') && json_peek(cursor) != ']');
    }
    const bool is_closed = json_take(cursor, ']');
    if (is_closed && json_peek(cursor) == '\0') {
        return ASSAY_OK;
    }
    return BAD_INPUT(records->stream.context, "%s, line %zu: %s", records->stream.source->path,
                     cursor->line,
                     is_closed ? "text follows the array's closing ]; keep one array in the file"
                               : "a comma or the closing ] is missing; is the file cut short?");
}

static Status read_lines(Records *records) {
    while (json_peek(&records->stream.cursor) != '\0') {
        TRY(read_record(records));
    }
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
    Records records = {.builder = builder_start(context, source, NAN)};
    Cursor start = source_cursor(source, options->skip);
    const bool is_array = json_take(&start, '[');
    Status status = json_stream_open(context, source, start, &records.stream);
    if (status == ASSAY_OK) {
        status = is_array ? read_array(&records) : read_lines(&records);
    }
    json_stream_close(&records.stream);
    TRY(status);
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
