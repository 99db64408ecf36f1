/* Moving through lines, and trimming, comparing and showing fields. */
#include "io/field.h"

#include <string.h>

enum { EXCERPT_BYTES = 40 };

static const char *find_line_end(const char *at, const char *end) {
    while (at < end && !is_line_end(*at)) {
        at++;
    }
    return at;
}

void skip_line(Cursor *cursor) {
    const char *at = find_line_end(cursor->at, cursor->end);
    if (at < cursor->end) {
        at += at[0] == '\r' && at + 1 < cursor->end && at[1] == '\n' ? 2 : 1;
        cursor->line++;
    }
    cursor->at = at;
}

Field field_trimmed(Field field) {
    static const char no_break_space[] = "\xC2\xA0";
    while (field.length > 0) {
        const char *end = field.text + field.length;
        if (is_blank(field.text[0])) {
            field.text++;
            field.length--;
        } else if (is_blank(end[-1])) {
            field.length--;
        } else if (field.length >= 2 && memcmp(field.text, no_break_space, 2) == 0) {
            field.text += 2;
            field.length -= 2;
        } else if (field.length >= 2 && memcmp(end - 2, no_break_space, 2) == 0) {
            field.length -= 2;
        } else {
            break;
        }
    }
    return field;
}

bool fields_equal(Field a, Field b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

bool field_is(Field field, const char *text) {
    return fields_equal(field, (Field){.text = text, .length = strlen(text)});
}

bool field_is_folded(Field field, const char *text) {
    size_t i = 0;
    while (i < field.length && text[i] != '\0' &&
           ascii_lower(field.text[i]) == ascii_lower(text[i])) {
        i++;
    }
    return i == field.length && text[i] == '\0';
}

const char *field_excerpt(Arena *arena, Field field) {
    size_t length = field.length < EXCERPT_BYTES ? field.length : EXCERPT_BYTES;
    while (length < field.length && (field.text[length] & 0xC0) == 0x80) {
        length++;
    }
    const char *excerpt =
        arena_format(arena, "%.*s%s", (int)length, field.text, length < field.length ? "..." : "");
    return excerpt != NULL ? excerpt : "";
}
