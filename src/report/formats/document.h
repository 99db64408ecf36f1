/* A report as a document for people: the answer, the evidence, the notes, and last the small print.
 * Text, Markdown and LaTeX differ only in how they mark these parts up. */
#ifndef ASSAY_REPORT_FORMATS_DOCUMENT_H
#define ASSAY_REPORT_FORMATS_DOCUMENT_H

#include "base/parameter.h"
#include "report/formats/grid.h"

typedef struct DocumentSettings {
    bool all;          /* nothing is cut short */
    const char *table; /* the name of the only table to show, or NULL */
    bool colour;
} DocumentSettings;

#define SHOW_ALL_PARAMETER                           \
    PARAMETER(SWITCH, "all", DocumentSettings, all), \
        .fallback = "no", .help = "show every table, row, note and method"

#define ONE_TABLE_PARAMETER                            \
    PARAMETER(TEXT, "table", DocumentSettings, table), \
        .help = "show only the table of this name; `notes` shows only the notes"

typedef struct Page {
    Arena *arena;
    Buffer *output;
    bool colour;
    bool is_screen;
    bool under_heading; /* nothing has followed the last heading yet */
} Page;

typedef enum Prose { PROSE_ANSWER, PROSE_HEADING, PROSE_PARAGRAPH } Prose;

/* Each is given text without control characters, and escapes it as its format needs. */
typedef struct Markup {
    Status (*prose)(const Page *page, Prose kind, const char *text);
    Status (*verbatim)(const Page *page, TextList lines);
    Status (*table)(const Page *page, const char *title, Grid *grid);
    Status (*list)(const Page *page, const char *title, TextList items, bool is_warning);

    /* Only for a format that fits a screen unless `all`: a note or a line of small print. */
    void (*labelled)(const Page *page, const char *label, const char *text, bool is_warning);
} Markup;

MUST_USE Status write_document(Context *context, const Report *report, const Markup *markup,
                               const DocumentSettings *settings, Buffer *output);

/* For a format that orders the parts itself. Lists are cut short unless `all`. */
bool block_is_shown(const Block *block);
MUST_USE Status gather_notes(Context *context, const Report *report, bool all, TextList *items);
MUST_USE Status gather_inputs(Context *context, const Report *report, bool all, TextList *items);

/* Appends prose through `escape`, but for each command in backticks, such as `assay roc`, which
 * goes between `open` and `close` through `escape_code`. Other backticks may be a user's, and stay.
 */
typedef struct CodeMarks {
    void (*escape)(Buffer *output, const char *text);
    void (*escape_code)(Buffer *output, const char *text);
    const char *open;
    const char *close;
} CodeMarks;

void add_prose(Buffer *output, const CodeMarks *marks, const char *text);

static inline void leave_blank_line(const Page *page) {
    buffer_add(page->output, page->output->length > 0 ? "\n" : "");
}

#endif
