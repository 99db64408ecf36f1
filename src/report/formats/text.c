/* The text format, for a terminal. */
#include <string.h>

#include "report/display.h"
#include "report/format.h"
#include "report/formats/text_table.h"

enum { LABEL_WIDTH = 8 };

/* Later lines hang under the end of `lead`. */
static void write_wrapped(const Page *page, const char *lead, const char *text, Tone tone) {
    tone_begin(page, tone);
    buffer_add(page->output, lead);
    display_wrap(page->output, text, strlen(lead), PAGE_WIDTH);
    tone_end(page, tone);
    buffer_add(page->output, "\n");
}

static void leave_gap(const Page *page) {
    if (!page->under_heading) {
        leave_blank_line(page);
    }
}

static Status write_prose(const Page *page, Prose kind, const char *text) {
    leave_gap(page);
    write_wrapped(page, "", text, kind == PROSE_PARAGRAPH ? TONE_PLAIN : TONE_STRONG);
    return ASSAY_OK;
}

static Status write_verbatim(const Page *page, TextList lines) {
    leave_gap(page);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        buffer_format(page->output, "%*s%s\n", *line != '\0' ? PAGE_INDENT : 0, "", line);
    }
    return ASSAY_OK;
}

static Status write_table(const Page *page, const char *title, Grid *grid) {
    if (*title != '\0') {
        leave_blank_line(page);
        write_wrapped(page, "", title, TONE_STRONG);
    } else {
        leave_gap(page);
    }
    TRY(write_grid(page, grid));
    for (size_t i = 0; i < grid->footnotes.count; i++) {
        write_wrapped(page, "  ", grid->footnotes.items[i], TONE_FAINT);
    }
    return ASSAY_OK;
}

static Status write_list(const Page *page, const char *title, TextList items, bool is_warning) {
    leave_blank_line(page);
    write_wrapped(page, "", title, is_warning ? TONE_WARNING : TONE_FAINT);
    for (size_t i = 0; i < items.count; i++) {
        write_wrapped(page, "  - ", items.items[i], is_warning ? TONE_PLAIN : TONE_FAINT);
    }
    return ASSAY_OK;
}

static void write_labelled(const Page *page, const char *label, const char *text, bool is_warning) {
    tone_begin(page, is_warning ? TONE_WARNING : TONE_FAINT);
    buffer_format(page->output, "%-*s", LABEL_WIDTH, label);
    if (is_warning) {
        tone_end(page, TONE_WARNING);
    }
    display_wrap(page->output, text, LABEL_WIDTH, PAGE_WIDTH);
    tone_end(page, is_warning ? TONE_PLAIN : TONE_FAINT);
    buffer_add(page->output, "\n");
}

static Status render(Context *context, const Report *report, const void *settings, Buffer *output) {
    static const Markup markup = {write_prose, write_verbatim, write_table, write_list,
                                  write_labelled};
    return write_document(context, report, &markup, settings, output);
}

static const Parameter parameters[] = {
    {SHOW_ALL_PARAMETER},
    {ONE_TABLE_PARAMETER},
    {PARAMETER(SWITCH, "colour", DocumentSettings, colour), .fallback = "no",
     .help = "use a terminal's bold, dim and colours; the command does so on a terminal, unless "
             "NO_COLOR is set"},
    {0},
};

const Format text_format = {
    .entry = {"text", "the answer in words and the evidence in tables, for people", parameters,
              sizeof(DocumentSettings)},
    .extension = ".txt",
    .render = render,
};
