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
    bool all;         /* nothing is cut short */
    bool is_embedded; /* in a page of another's, where only its figures' ids are its own */
    size_t first_id;  /* of those */
} Html;

/* One of the report's texts, with its options in the spelling that was asked for. */
const char *html_spelt(const Html *html, const char *text);

/* Appends `text` between two pieces of markup, so that it stays text in an element or in a quoted
 * attribute. */
void html_text(const Html *html, const char *before, const char *text, const char *after);

/* The same for a sentence, in which a command is set as code. */
void html_prose(const Html *html, const char *before, const char *text, const char *after);

/* Opens the element of the block at that index, up to any further attributes. */
void html_start_block(const Html *html, const char *element, size_t index);

/* The page's content alone, with ids that `number` sets apart from other reports'. */
MUST_USE Status html_embed(Context *context, const Report *report, uint32_t number, Buffer *output);

/* Each writes the block at that index in the report. */
MUST_USE Status html_table(const Html *html, size_t index);
MUST_USE Status html_figure(const Html *html, size_t index);

#endif
