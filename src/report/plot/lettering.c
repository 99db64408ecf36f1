/* Measuring, shortening and wrapping the text of a figure. */
#include "report/plot/lettering.h"

#include "report/display.h"
#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 44, MAX_LINES = 4, FIRST_AFTER_CYRILLIC = 0x530, FIRST_EMOJI = 0x1F000 };

/* Of Helvetica and Arial, in hundredths of the size, from the space to the tilde. */
static const uint8_t ascii_widths[] = {
    28, 28, 36, 56, 56, 89, 67, 20, 34,  34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 59, 59, 59, 56, 102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73, 78,
    67, 78, 73, 67, 62, 73, 67, 95, 67,  67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28, 56,
    56, 23, 23, 50, 23, 84, 56, 56, 56,  56, 34, 50, 28, 56, 50, 73, 50, 50, 50, 34, 26, 34, 59};

static const double other_fonts_margin = 1.08;

static double character_width(const char *bytes, size_t length, uint32_t character) {
    if (character >= ' ' && character - ' ' < COUNT_OF(ascii_widths)) {
        return ascii_widths[character - ' '] / 100.0;
    }
    char alone[sizeof character + 1] = "";
    memcpy(alone, bytes, length);
    if (display_width(alone) == 0) {
        return 0;
    }
    if (character < FIRST_AFTER_CYRILLIC) {
        return 0.75;
    }
    return character < FIRST_EMOJI ? 1 : 1.25;
}

static double start_extent(const char *text, size_t length, double size) {
    double width = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        const size_t bytes = utf8_decode(text + at, length - at, &character);
        width += character_width(text + at, bytes, character);
        at += bytes > 0 ? bytes : 1;
    }
    return width * size * other_fonts_margin;
}

double text_extent(const char *text, double size) {
    return start_extent(text, strlen(text), size);
}

double widest_extent(const char *const *texts, size_t count, double size) {
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        widest = fmax(widest, text_extent(texts[i], size));
    }
    return widest;
}

Status short_names(Arena *arena, const char *const *names, size_t count, const char ***shorts) {
    const char ***places = NULL;
    size_t present = 0;
    NEW(arena, *shorts, count);
    NEW(arena, places, count);
    for (size_t i = 0; i < count; i++) {
        if (names[i] != NULL) {
            TRY(allocated((*shorts)[i] = display_safe(arena, names[i])));
            places[present++] = &(*shorts)[i];
        }
    }
    return shorten_names(arena, places, present, LONGEST_NAME);
}

/* Ends at a space if there is one. */
static size_t line_length(const char *text, double size, double width) {
    size_t length = display_head(text, 2);
    for (size_t cells = 3; text[length] != '\0'; cells++) {
        const size_t longer = display_head(text, cells);
        if (start_extent(text, longer, size) > width) {
            size_t space = length;
            while (space > 0 && text[space] != ' ') {
                space--;
            }
            return space > 0 ? space : length;
        }
        length = longer;
    }
    return length;
}

Status wrap_lines(Arena *arena, const char *text, double size, double width, TextList *lines) {
    *lines = (TextList){0};
    TRY(allocated(text = display_safe(arena, text != NULL ? text : "")));
    while (*text != '\0' && lines->count < MAX_LINES) {
        const bool is_last = lines->count + 1 == MAX_LINES;
        const size_t length = line_length(text, size, is_last ? width - size : width);
        const char *rest = text + length + strspn(text + length, " ");
        const char *ending = is_last && *rest != '\0' ? "\u2026" : "";
        TRY(text_list_add(arena, lines, arena_format(arena, "%.*s%s", (int)length, text, ending)));
        text = rest;
    }
    return ASSAY_OK;
}
