/* What the parts of the HTML format share. */
#ifndef ASSAY_REPORT_HTML_HTML_H
#define ASSAY_REPORT_HTML_HTML_H

#include "report/formats/document.h"

/* page.css and page.js, which the build embeds. */
extern const char page_css[];
extern const char page_js[];

typedef struct Html {
    Context *context;
    const Report *report;
    Buffer *output;
    bool all; /* nothing is cut short */
} Html;

/* Appends `text` between two pieces of markup, so that it stays text in an element or in a quoted
 * attribute. */
void html_text(const Html *html, const char *before, const char *text, const char *after);

/* Each writes the block at that index in the report. */
MUST_USE Status html_table(const Html *html, size_t index);
MUST_USE Status html_figure(const Html *html, size_t index);

#endif
