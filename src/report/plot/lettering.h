/* How much room text takes, without a font at hand. Widths are in pixels, and err on the wide side.
 */
#ifndef ASSAY_REPORT_PLOT_LETTERING_H
#define ASSAY_REPORT_PLOT_LETTERING_H

#include "base/text.h"

enum { TEXT_SIZE = 12, SMALL_TEXT_SIZE = 11, TITLE_SIZE = 14, LINE_HEIGHT = 16 };

double text_extent(const char *text, double size);
double widest_extent(const char *const *texts, size_t count, double size);

/* Copies without control characters, shortened as in a text table. A NULL name stays NULL. */
MUST_USE Status short_names(Arena *arena, const char *const *names, size_t count,
                            const char ***shorts);

/* Lines of at most `width`, without control characters; a very long text loses its end. NULL and ""
 * give none. */
MUST_USE Status wrap_lines(Arena *arena, const char *text, double size, double width,
                           TextList *lines);

#endif
