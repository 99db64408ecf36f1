/* Stepping through JSON in place. A log is nearly all transcripts, which this passes over without
 * building them; of what is passed, only the quotes and brackets are checked. A value is a Field
 * that holds it as written, and is empty if absent. */
#ifndef ASSAY_FORMATS_LOGS_JSON_WALK_H
#define ASSAY_FORMATS_LOGS_JSON_WALK_H

#include "io/field.h"

typedef struct JsonWalk {
    const char *at;
    const char *end;
    char closer; /* NUL for values that merely follow each other */
    bool has_begun;
    bool is_done;
    bool is_broken;
    Field key;
    Field value;
} JsonWalk;

/* Over the members or elements of what starts the text. A scalar has none. */
JsonWalk json_walk(Field text);

/* Over JSON Lines, or the elements of an array. */
JsonWalk json_walk_records(Field text);

/* Moves to the next value. False at the end, and if the text is broken. */
bool json_step(JsonWalk *walk);

/* The two halves of json_step. After the first, `value` runs to the end of the text, so that a
 * large one can be walked instead of passed. */
bool json_arrive(JsonWalk *walk);
bool json_pass(JsonWalk *walk);

/* Fills `values` with the members that `keys` name. False if the object is broken, or is none. */
bool json_pick(Field object, const char *const *keys, size_t count, Field *values);

/* A member, or failing that what a path such as "config.epochs" leads to. */
Field json_get(Field object, const char *path);
Field json_first(Field container);
size_t json_count(Field container);

static inline bool json_starts(Field value, char first) {
    return value.length > 0 && value.text[0] == first;
}

/* Without a string's quotes; escapes stay. */
static inline Field json_unquoted(Field value) {
    return json_starts(value, '"') ? (Field){.text = value.text + 1, .length = value.length - 2}
                                   : value;
}

/* Absent, null or NaN. */
bool json_is_missing(Field value);

/* A string's text, or any other value as written. NULL when memory runs out. */
MUST_USE const char *json_text(Arena *arena, Field value);

/* Whether it is a string with this text. */
bool json_is(Field value, const char *text);

#endif
