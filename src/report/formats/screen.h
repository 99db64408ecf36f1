/* What the screen, which is text without `all=yes`, makes of a report's notes and small print. The
 * texts still have their marks. */
#ifndef ASSAY_REPORT_FORMATS_SCREEN_H
#define ASSAY_REPORT_FORMATS_SCREEN_H

#include "report/tree.h"

/* One for each code. */
MUST_USE Status screen_notes(Arena *arena, const Report *report, TextList *items);

/* Each is empty if there is nothing to say. */
MUST_USE Status screen_input(Arena *arena, const Report *report, const char **line);
const char *screen_method(Arena *arena, const Report *report);

#endif
