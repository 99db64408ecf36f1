/* Text as a terminal shows it. All text here is valid UTF-8, and widths are in cells. */
#ifndef ASSAY_REPORT_DISPLAY_H
#define ASSAY_REPORT_DISPLAY_H

#include "base/text.h"

size_t display_width(const char *text);

/* The length in bytes of the longest start, or end, that is at most `width` wide. Neither parts a
 * letter from its accents. */
size_t display_head(const char *text, size_t width);
size_t display_tail(const char *text, size_t width);

/* `text` with its control characters spelt out, as in "\x1b". NULL when memory runs out. */
const char *display_safe(Arena *arena, const char *text);

/* Appends safe text from column `indent`, breaking it into lines that start there too and end by
 * column `width`. It adds no final line break. */
void display_wrap(Buffer *output, const char *text, size_t indent, size_t width);

/* Replaces each name wider than `width` by a shorter one, such that names that differed still do.
 * `width` is at least 16. */
MUST_USE Status shorten_names(Arena *arena, const char **const *names, size_t count, size_t width);

#endif
