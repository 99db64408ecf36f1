/* Finds where each JSON value ends, and hands it to json-c. */
#include "formats/json_stream.h"

#include "base/limits.h"
#include "base/number.h"

Status json_stream_open(Context *context, const Source *source, Cursor start, JsonStream *stream) {
    *stream = (JsonStream){.context = context,
                           .source = source,
                           .cursor = start,
                           .tokener = json_tokener_new_ex(MAX_JSON_DEPTH + 1),
                           .scratch = {.arena = context->arena}};
    return allocated(stream->tokener);
}

void json_stream_close(JsonStream *stream) {
    json_object_put(stream->value);
    if (stream->tokener != NULL) {
        json_tokener_free(stream->tokener);
    }
}

static bool starts_remark(const Cursor *cursor) {
    const char first = *cursor->at;
    return first == '#' || first == '`' ||
           (first == '/' && cursor->end - cursor->at > 1 && cursor->at[1] == '/');
}

char json_peek(Cursor *cursor) {
    for (bool in_remark = false; cursor->at < cursor->end; cursor->at++) {
        const char next = *cursor->at;
        in_remark = next != '\n' && (in_remark || starts_remark(cursor));
        if (!in_remark && !is_blank(next) && !is_line_end(next)) {
            return next;
        }
        cursor->line += next == '\n';
    }
    return '\0';
}

bool json_take(Cursor *cursor, char wanted) {
    const bool is_next = json_peek(cursor) == wanted;
    cursor->at += is_next;
    return is_next;
}

/* Each of these starts at a token's first byte, and returns the byte after its last. */
static const char *pass_string(const char *at, const char *end) {
    for (at++; at < end && *at != '"' && *at != '\n'; at++) {
        at += *at == '\\' && at + 1 < end;
    }
    return at + (at < end && *at == '"');
}

static const char *pass_number(const char *at, const char *end, bool *is_long_and_whole) {
    const char *first = at + (*at == '-');
    bool is_whole = true;
    for (at = first; at < end && (is_digit(*at) || *at == '.' || ascii_lower(*at) == 'e' ||
                                  *at == '-' || *at == '+');
         at++) {
        is_whole &= is_digit(*at);
    }
    *is_long_and_whole = is_whole && at - first > EXACT_DIGITS;
    return at;
}

/* Copies the value to `scratch`, with quotes around long whole numbers, which json-c would clamp.
 * Returns its greatest depth. */
static size_t copy_value(JsonStream *stream, const char *end) {
    Buffer *copy = &stream->scratch;
    const char *at = stream->cursor.at;
    const char *copied = at;
    size_t depth = 0;
    size_t deepest = 0;
    copy->length = stream->member_count = 0;
    do {
        const char *token = at;
        bool needs_quotes = false;
        if (*at == '"') {
            at = pass_string(at, end);
        } else if (*at == '-' || is_digit(*at)) {
            at = pass_number(at, end, &needs_quotes);
        } else {
            depth += *at == '{' || *at == '[';
            depth -= *at == '}' || *at == ']';
            deepest = depth > deepest ? depth : deepest;
            stream->member_count += *at == ':' && depth == 1;
            stream->cursor.line += *at++ == '\n';
        }
        if (needs_quotes) {
            buffer_add_bytes(copy, copied, (size_t)(token - copied));
            buffer_format(copy, "\"%.*s\"", (int)(at - token), token);
            copied = at;
        }
    } while (at < end && depth > 0);
    buffer_add_bytes(copy, copied, (size_t)(at - copied));
    stream->cursor.at = at;
    return deepest;
}

/* json-c crashes, or cuts a string short, if it runs out of memory. These sizes are above its own.
 */
static bool has_room_to_parse(const char *text, size_t length) {
    enum { MIN_BYTES = 16 * 1024, OBJECT_BYTES = 1024, VALUE_BYTES = 256, TEXT_COPIES = 4 };
    size_t bytes = MIN_BYTES + TEXT_COPIES * length;
    for (size_t i = 0; i < length; i++) {
        bytes += text[i] == '{' || text[i] == '[' ? OBJECT_BYTES : text[i] == ',' ? VALUE_BYTES : 0;
    }
    return memory_has_room(bytes);
}

static Status refuse_depth(const JsonStream *stream) {
    return BAD_INPUT(stream->context,
                     "%s, line %zu: is nested past the limit of %d levels; flatten it",
                     stream->source->path, stream->value_line, MAX_JSON_DEPTH);
}

Status json_stream_next(JsonStream *stream, size_t most_bytes) {
    Context *context = stream->context;
    const char *path = stream->source->path;
    json_object_put(stream->value);
    stream->value = NULL;
    const char first = json_peek(&stream->cursor);
    const size_t line = stream->value_line = stream->cursor.line;
    if (first != '{' && first != '[') {
        return BAD_INPUT(context, "%s, line %zu: %s", path, line,
                         first == '\0' ? "ends too soon; copy or make the file again"
                                       : "a JSON record should start here, with {; mend the line");
    }
    const bool is_cut = (size_t)(stream->cursor.end - stream->cursor.at) > most_bytes;
    const size_t depth =
        copy_value(stream, is_cut ? stream->cursor.at + most_bytes : stream->cursor.end);
    const char *text = NULL;
    TRY(buffer_finish(&stream->scratch, &text));
    if (!has_room_to_parse(text, stream->scratch.length)) {
        return depth > MAX_JSON_DEPTH ? refuse_depth(stream) : ASSAY_OUT_OF_MEMORY;
    }
    json_tokener_reset(stream->tokener);
    stream->value = json_tokener_parse_ex(stream->tokener, text, (int)stream->scratch.length);
    const enum json_tokener_error error = json_tokener_get_error(stream->tokener);
    if (error == json_tokener_error_depth || (stream->value != NULL && depth > MAX_JSON_DEPTH)) {
        return refuse_depth(stream);
    }
    if (error == json_tokener_continue && is_cut) {
        return BAD_INPUT(context,
                         "%s, line %zu: the record is longer than the limit of %s bytes; write one "
                         "record for each row",
                         path, line, number_count(most_bytes).text);
    }
    if (error != json_tokener_success ||
        json_tokener_get_parse_end(stream->tokener) != stream->scratch.length) {
        return BAD_INPUT(context, "%s, line %zu: the record is not valid JSON (%s); mend it", path,
                         line,
                         error == json_tokener_continue  ? "it never closes"
                         : error == json_tokener_success ? "a stray quote or comment"
                                                         : json_tokener_error_desc(error));
    }
    return allocated(stream->value);
}
