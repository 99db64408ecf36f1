/* What the two halves of the text format share: tones, and tables laid out on the page. */
#ifndef ASSAY_REPORT_FORMATS_TEXT_TABLE_H
#define ASSAY_REPORT_FORMATS_TEXT_TABLE_H

#include "report/formats/document.h"

enum { PAGE_WIDTH = 100, PAGE_INDENT = 2 };

typedef enum Tone { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_WARNING } Tone;

static inline void tone_begin(const Page *page, Tone tone) {
    static const char *const codes[] = {"", "\033[1m", "\033[2m", "\033[33m"};
    buffer_add(page->output, page->colour ? codes[tone] : "");
}

static inline void tone_end(const Page *page, Tone tone) {
    buffer_add(page->output, page->colour && tone != TONE_PLAIN ? "\033[0m" : "");
}

/* Writes the headers and rows, and may rewrite the grid's text to do so. */
MUST_USE Status write_grid(const Page *page, Grid *grid);

#endif
