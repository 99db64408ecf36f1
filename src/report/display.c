/* Measuring, escaping and wrapping text for a terminal. wcwidth would need the caller's locale. */
#include "report/display.h"

#include <string.h>
#include <utf8proc.h>

typedef struct Glyph {
    uint32_t character;
    size_t length;
    size_t width;
} Glyph;

static Glyph glyph_at(const char *text) {
    Glyph glyph = {.character = (unsigned char)*text, .length = 1, .width = 1};
    if (glyph.character < 0x80) {
        return glyph;
    }
    const size_t length = utf8_decode(text, strnlen(text, 4), &glyph.character);
    glyph.length = length > 0 ? length : 1;
    if (!is_control_character(glyph.character)) {
        glyph.width = (size_t)utf8proc_charwidth((utf8proc_int32_t)glyph.character);
    }
    return glyph;
}

size_t display_width(const char *text) {
    size_t width = 0;
    while (*text != '\0') {
        const Glyph glyph = glyph_at(text);
        width += glyph.width;
        text += glyph.length;
    }
    return width;
}

size_t display_head(const char *text, size_t width) {
    size_t length = 0;
    while (text[length] != '\0') {
        const Glyph glyph = glyph_at(text + length);
        if (glyph.width > width) {
            break;
        }
        width -= glyph.width;
        length += glyph.length;
    }
    return length;
}

size_t display_tail(const char *text, size_t width) {
    size_t remaining = display_width(text);
    while (*text != '\0') {
        const Glyph glyph = glyph_at(text);
        if (remaining <= width && glyph.width > 0) {
            break;
        }
        remaining -= glyph.width;
        text += glyph.length;
    }
    return strlen(text);
}

const char *display_safe(Arena *arena, const char *text) {
    Buffer safe = {.arena = arena};
    const char *copied = text;
    for (const char *at = text; *at != '\0';) {
        const Glyph glyph = glyph_at(at);
        if (is_control_character(glyph.character)) {
            buffer_add_bytes(&safe, copied, (size_t)(at - copied));
            if (*at == '\n' || *at == '\t') {
                buffer_add(&safe, *at == '\n' ? "\\n" : "\\t");
            } else {
                buffer_format(&safe, glyph.length == 1 ? "\\x%02x" : "\\u%04x", glyph.character);
            }
            copied = at + glyph.length;
        }
        at += glyph.length;
    }
    if (copied == text) {
        return text;
    }
    buffer_add(&safe, copied);
    return safe.out_of_memory ? NULL : buffer_text(&safe);
}

static bool is_beside_relation(const char *space) {
    return strspn(space - 1, "=<>") > 0 || (strspn(space + 1, "=<>") == 1 && space[2] == ' ');
}

/* Ends at a space if there is one, but not within "p = 0.03"; a word wider than the line is cut. */
static size_t line_length(const char *text, size_t width) {
    const size_t most = display_head(text, width);
    if (text[most] == '\0') {
        return most;
    }
    size_t length = most;
    while (length > 0 && (text[length] != ' ' || is_beside_relation(text + length))) {
        length--;
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    return length > 0 ? length : most;
}

void display_wrap(Buffer *output, const char *text, size_t indent, size_t width) {
    while (*text != '\0') {
        const size_t length = line_length(text, width - indent);
        buffer_add_bytes(output, text, length);
        text += length + strspn(text + length, " ");
        if (*text != '\0') {
            buffer_add(output, "\n");
            buffer_add_repeated(output, ' ', indent);
        }
    }
}
