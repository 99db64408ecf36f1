/* Finds where JSON values end, and leaves only escapes to json-c. */
#include "formats/logs/json_walk.h"

#include "base/text.h"
#include "formats/json_stream.h"
#include <string.h>

static char peek(JsonWalk *walk) {
    Cursor cursor = {.at = walk->at, .end = walk->end};
    const char next = json_peek(&cursor);
    walk->at = cursor.at;
    return next;
}

static bool take(JsonWalk *walk, char wanted) {
    const bool is_next = peek(walk) == wanted;
    walk->at += is_next;
    return is_next;
}

/* Each of these starts at a value's first byte, and returns the byte after its last, or NULL. */
static const char *pass_string(const char *start, const char *end) {
    const char *quote = start;
    while ((quote = memchr(quote + 1, '"', (size_t)(end - quote - 1))) != NULL) {
        const char *escapes = quote;
        while (escapes[-1] == '\\') {
            escapes--;
        }
        if ((quote - escapes) % 2 == 0) { /* a line break inside means that a record was cut */
            return memchr(start, '\n', (size_t)(quote - start)) == NULL ? quote + 1 : NULL;
        }
    }
    return NULL;
}

static const char *pass_container(const char *at, const char *end) {
    size_t depth = 0;
    while (at != NULL && at < end) {
        if (*at == '"') {
            at = pass_string(at, end);
            continue;
        }
        const char byte = *at++;
        depth += byte == '{' || byte == '[';
        if ((byte == '}' || byte == ']') && --depth == 0) {
            return at;
        }
    }
    return NULL;
}

static const char *pass_word(const char *start, const char *end) {
    const char *at = start;
    while (at < end && !is_blank(*at) && !is_line_end(*at) && strchr(",:\"{}[]", *at) == NULL) {
        at++;
    }
    return at > start ? at : NULL;
}

static bool break_off(JsonWalk *walk) {
    walk->is_broken = walk->is_done = true;
    return false;
}

static JsonWalk walk_over(Field text) {
    const char *start = text.length > 0 ? text.text : "";
    return (JsonWalk){.at = start, .end = start + text.length};
}

JsonWalk json_walk(Field text) {
    JsonWalk walk = walk_over(text);
    if (take(&walk, '{')) {
        walk.closer = '}';
    } else if (take(&walk, '[')) {
        walk.closer = ']';
    }
    walk.is_done = walk.closer == '\0';
    return walk;
}

JsonWalk json_walk_records(Field text) {
    JsonWalk walk = walk_over(text);
    walk.closer = take(&walk, '[') ? ']' : '\0';
    return walk;
}

bool json_pass(JsonWalk *walk) {
    const char first = peek(walk);
    const char *after = first == '"'                   ? pass_string(walk->at, walk->end)
                        : first == '{' || first == '[' ? pass_container(walk->at, walk->end)
                                                       : pass_word(walk->at, walk->end);
    if (after == NULL) {
        return break_off(walk);
    }
    walk->value = (Field){.text = walk->at, .length = (size_t)(after - walk->at)};
    walk->at = after;
    return true;
}

bool json_arrive(JsonWalk *walk) {
    const bool is_parted = !walk->is_done && (!walk->has_begun || take(walk, ','));
    if (walk->is_done || (walk->closer == '\0' ? peek(walk) == '\0' : take(walk, walk->closer))) {
        walk->is_done = true;
        return false;
    }
    if (!is_parted && walk->closer != '\0') {
        return break_off(walk);
    }
    walk->has_begun = true;
    if (walk->closer == '}') {
        if (peek(walk) != '"' || !json_pass(walk) || !take(walk, ':')) {
            return break_off(walk);
        }
        walk->key = walk->value;
    }
    peek(walk);
    walk->value = (Field){.text = walk->at, .length = (size_t)(walk->end - walk->at)};
    return true;
}

bool json_step(JsonWalk *walk) {
    return json_arrive(walk) && json_pass(walk);
}

bool json_pick(Field object, const char *const *keys, size_t count, Field *values) {
    memset(values, 0, count * sizeof *values);
    JsonWalk walk = json_walk(object);
    while (walk.closer == '}' && json_step(&walk)) {
        for (size_t i = 0; i < count; i++) {
            values[i] = json_is(walk.key, keys[i]) ? walk.value : values[i];
        }
    }
    return walk.closer == '}' && !walk.is_broken;
}

/* NULL if it has no escapes, or bad ones; it then stands for itself. */
static json_object *unescape(Field string) {
    if (memchr(string.text, '\\', string.length) == NULL || string.length > INT32_MAX) {
        return NULL;
    }
    json_tokener *tokener = json_tokener_new();
    if (tokener == NULL) {
        return NULL;
    }
    json_object *decoded = json_tokener_parse_ex(tokener, string.text, (int)string.length);
    json_tokener_free(tokener);
    return decoded;
}

static Field content(Field string, json_object *decoded) {
    if (decoded == NULL) {
        return json_unquoted(string);
    }
    return (Field){.text = json_object_get_string(decoded),
                   .length = (size_t)json_object_get_string_len(decoded)};
}

static bool has_text(Field value, Field wanted) {
    if (!json_starts(value, '"') || value.length < wanted.length + 2) {
        return false;
    }
    json_object *decoded = value.length > wanted.length + 2 ? unescape(value) : NULL;
    const Field text = content(value, decoded);
    const bool is_equal =
        text.length == wanted.length && memcmp(text.text, wanted.text, text.length) == 0;
    json_object_put(decoded);
    return is_equal;
}

bool json_is(Field value, const char *text) {
    return has_text(value, (Field){.text = text, .length = strlen(text)});
}

const char *json_text(Arena *arena, Field value) {
    if (!json_starts(value, '"')) {
        return value.length == 0 ? "" : arena_copy_bytes(arena, value.text, value.length);
    }
    json_object *decoded = unescape(value);
    const Field text = content(value, decoded);
    const char *copy = arena_copy_bytes(arena, text.text, text.length);
    json_object_put(decoded);
    return copy;
}

static Field json_member(Field object, Field key) {
    JsonWalk walk = json_walk(object);
    while (json_step(&walk)) {
        if (has_text(walk.key, key)) {
            return walk.value;
        }
    }
    return (Field){0};
}

Field json_get(Field object, const char *path) {
    for (;;) {
        const Field whole = json_member(object, (Field){.text = path, .length = strlen(path)});
        const char *dot = strchr(path, '.');
        if (whole.length > 0 || dot == NULL) {
            return whole;
        }
        object = json_member(object, (Field){.text = path, .length = (size_t)(dot - path)});
        path = dot + 1;
    }
}

Field json_first(Field container) {
    JsonWalk walk = json_walk(container);
    return json_step(&walk) ? walk.value : (Field){0};
}

bool json_is_missing(Field value) {
    return value.length == 0 || field_is(value, "null") || field_is(value, "NaN");
}

size_t json_count(Field container) {
    size_t count = 0;
    for (JsonWalk values = json_walk(container); json_step(&values);) {
        count++;
    }
    return count;
}
