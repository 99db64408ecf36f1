/* The text and keys of parsed JSON values, and finding a member by its key. */
#include "formats/json.h"

#include <string.h>

#include "base/text.h"

static Field unquoted(Field text) {
    const bool is_string = text.length >= 2 && text.text[0] == '"';
    return is_string ? (Field){.text = text.text + 1, .length = text.length - 2} : text;
}

/* A string with a bad escape stands for itself. */
static Field unescaped(JsonReader *reader, Field string) {
    const Field raw = unquoted(string);
    if (raw.length == string.length || memchr(raw.text, '\\', raw.length) == NULL) {
        return raw;
    }
    Field text = {0};
    const JsonOutcome outcome =
        json_unescape(reader->parser, string.text, string.length, &text.text, &text.length);
    reader->arena.out_of_memory |= outcome == JSON_NO_MEMORY;
    text.text =
        outcome == JSON_WHOLE ? arena_copy_bytes(&reader->arena, text.text, text.length) : NULL;
    return text.text != NULL ? text : raw;
}

Field json_unquoted(const Json *value) {
    return value == NULL ? (Field){.text = ""} : unquoted(value->text);
}

Field json_content(const Json *value) {
    return value == NULL ? (Field){.text = ""} : unescaped(value->reader, value->text);
}

Field json_key(const Json *member) {
    if (member->has_escaped_key) {
        return unescaped(member->reader, member->key);
    }
    return member->key.length == 0 ? (Field){.text = ""} : unquoted(member->key);
}

const char *json_text(Arena *arena, const Json *value) {
    const Field text = json_content(value);
    return arena_copy_bytes(arena, text.text, text.length);
}

const char *json_key_text(Arena *arena, const Json *member) {
    const Field text = json_key(member);
    return arena_copy_bytes(arena, text.text, text.length);
}

bool json_is(const Json *value, const char *text) {
    return json_starts(value, '"') && field_is(json_content(value), text);
}

bool json_is_missing(const Json *value) {
    return value == NULL || field_is(value->text, "null") || field_is(value->text, "NaN");
}

static const Json *find_member(const Json *object, const char *key, size_t length) {
    const Json *member = json_starts(object, '{') ? json_first(object) : NULL;
    while (member != NULL &&
           ((member->key.length != length + 2 && !member->has_escaped_key) ||
            !fields_equal(json_key(member), (Field){.text = key, .length = length}))) {
        member = member->next;
    }
    return member;
}

const Json *json_get(const Json *object, const char *path) {
    for (;;) {
        const Json *whole = find_member(object, path, strlen(path));
        const char *dot = whole == NULL ? strchr(path, '.') : NULL;
        if (dot == NULL) {
            return whole;
        }
        object = find_member(object, path, (size_t)(dot - path));
        path = dot + 1;
    }
}
