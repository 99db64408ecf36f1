/* Text and blocks within HTML's markup. */
#include "report/html/html.h"

#include "report/display.h"
#include <string.h>

static void escape(Buffer *output, const char *text) {
    static const char specials[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    text = text == NULL ? NULL : display_safe(output->arena, text);
    output->out_of_memory |= text == NULL;
    while (text != NULL && *text != '\0') {
        const size_t length = strcspn(text, specials);
        buffer_add_bytes(output, text, length);
        text += length;
        if (*text != '\0') {
            buffer_add(output, entities[strchr(specials, *text++) - specials]);
        }
    }
}

const char *html_spelt(const Html *html, const char *text) {
    return assay_report_spell(html->report, text, html->context->spelling);
}

void html_text(const Html *html, const char *before, const char *text, const char *after) {
    buffer_add(html->output, before);
    escape(html->output, html_spelt(html, text));
    buffer_add(html->output, after);
}

void html_prose(const Html *html, const char *before, const char *text, const char *after) {
    static const CodeMarks marks = {escape, escape, "<code>", "</code>"};
    buffer_add(html->output, before);
    add_prose(html->output, &marks, html_spelt(html, text));
    buffer_add(html->output, after);
}

void html_start_block(const Html *html, const char *element, size_t index) {
    buffer_format(html->output, "<%s", element);
    if (!html->is_embedded) {
        buffer_format(html->output, " id=\"part-%zu\"", index);
    }
}
