/* The HTML format: one page that holds all it needs. */
#include "report/html/html.h"

#include "report/format.h"
#include <inttypes.h>
#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <string.h>

enum { MIN_CONTENTS = 5 };

static const size_t IDS_APART = 1000000; /* more than a report has blocks */

/* The part of a content security policy that admits this source, and no other of its kind. */
static void admit(Buffer *output, const char *directive, const char *source) {
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char text[BASE64_ENCODE_RAW_LENGTH(SHA256_DIGEST_SIZE) + 1] = {0};
    sha256_init(&hash);
    sha256_update(&hash, strlen(source), (const uint8_t *)source);
    sha256_digest(&hash, sizeof digest, digest);
    base64_encode_raw(text, sizeof digest, digest);
    buffer_format(output, "; %s 'sha256-%s'", directive, text);
}

static void write_head(const Html *html) {
    Buffer *output = html->output;
    const char *command = assay_value_text(assay_value_find(html->report->root, "command"));
    const char *subject = html->report->provenance.subject;
    const bool has_subject = subject != NULL && *subject != '\0';
    buffer_add(output, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                       "base-uri 'none'; form-action 'none'; img-src data:");
    admit(output, "style-src", page_css);
    admit(output, "script-src", page_js);
    /* Without an icon of its own, a browser asks a server for one. */
    buffer_add(output, "\">\n<meta name=\"viewport\" content=\"width=device-width, "
                       "initial-scale=1\">\n<link rel=\"icon\" href=\"data:,\">\n<title>");
    if (has_subject) {
        html_text(html, "", subject, ": ");
    }
    html_text(html, "assay ", command, "</title>\n<style>");
    buffer_add(output, page_css);
    buffer_add(output, "</style>\n</head>\n<body>\n<header>\n");
    html_text(html, has_subject ? "<p>assay " : "<h1>assay ", command,
              has_subject ? "</p>\n" : "</h1>\n");
    if (has_subject) {
        html_text(html, "<h1>", subject, "</h1>\n");
    }
    buffer_add(output, "</header>\n<main>\n");
}

static void write_list(const Html *html, const char *before, TextList items, const char *after) {
    if (items.count == 0) {
        return;
    }
    buffer_format(html->output, "%s\n<ul>\n", before);
    for (size_t i = 0; i < items.count; i++) {
        html_prose(html, "<li>", items.items[i], "</li>\n");
    }
    buffer_format(html->output, "</ul>\n%s\n", after);
}

static Status write_opening(const Html *html) {
    const Value *answer = html->report->answer;
    buffer_add(html->output,
               html->is_embedded ? "<section class=\"answer\">\n" : "<section id=\"answer\">\n");
    for (size_t i = 0; i < assay_value_count(answer); i++) {
        html_prose(html, "<p>", assay_value_text(assay_value_at(answer, i)), "</p>\n");
    }
    buffer_add(html->output, "</section>\n");
    TextList notes = {0};
    TRY(gather_notes(html->context, html->report, html->all, &notes));
    if (notes.count > 0) {
        buffer_add(html->output,
                   html->is_embedded ? "<section class=\"notes\">\n" : "<section id=\"notes\">\n");
        write_list(html, "<h2>Before you rely on this</h2>", notes, "</section>");
    }
    return ASSAY_OK;
}

static bool is_on_page(const Block *block) {
    return block->kind == BLOCK_FIGURE || block_is_shown(block);
}

static bool is_titled(const Block *block) {
    return block->kind != BLOCK_PARAGRAPH && block->kind != BLOCK_VERBATIM && is_on_page(block) &&
           *block->text != '\0';
}

/* The headings, or where there are too few of them to find one's way by, every title. */
static void write_contents(const Html *html) {
    const Report *report = html->report;
    size_t titles = 0;
    size_t headings = 0;
    for (size_t i = 0; i < report->block_count; i++) {
        titles += is_titled(&report->blocks[i]);
        headings += report->blocks[i].kind == BLOCK_HEADING;
    }
    if (titles < MIN_CONTENTS) {
        return;
    }
    buffer_add(html->output, "<nav aria-label=\"Contents\">\n<h2>Contents</h2>\n<ul>\n");
    bool is_under_heading = false;
    for (size_t i = 0; i < report->block_count; i++) {
        const Block *block = &report->blocks[i];
        const bool is_heading = block->kind == BLOCK_HEADING;
        if (is_titled(block) && (is_heading || !is_under_heading || headings == 1)) {
            buffer_format(html->output, "<li><a href=\"#part-%zu\">", i);
            html_text(html, "", block->text, "</a></li>\n");
        }
        is_under_heading |= is_heading;
    }
    buffer_add(html->output, "<li><a href=\"#methods\">Methods</a></li>\n</ul>\n</nav>\n");
}

static Status write_verbatim(const Html *html, const char *text) {
    buffer_add(html->output, "<pre tabindex=\"0\">\n");
    while (*text != '\0') {
        const size_t length = strcspn(text, "\n");
        const char *line = arena_copy_bytes(html->context->arena, text, length);
        TRY(allocated(line));
        text += length + (text[length] == '\n');
        html_text(html, "", line, *text == '\0' ? "" : "\n");
    }
    buffer_add(html->output, "</pre>\n");
    return ASSAY_OK;
}

static Status write_block(const Html *html, size_t index) {
    const Block *block = &html->report->blocks[index];
    switch (block->kind) {
    case BLOCK_HEADING:
        html_start_block(html, "h2", index);
        html_text(html, ">", block->text, "</h2>\n");
        return ASSAY_OK;
    case BLOCK_PARAGRAPH:
        html_prose(html, "<p>", block->text, "</p>\n");
        return ASSAY_OK;
    case BLOCK_VERBATIM:
        return write_verbatim(html, html_spelt(html, block->text));
    case BLOCK_TABLE:
        return html_table(html, index);
    default:
        return html_figure(html, index);
    }
}

static Status write_evidence(const Html *html) {
    bool has_begun = html->is_embedded;
    for (size_t i = 0; i < html->report->block_count; i++) {
        const Block *block = &html->report->blocks[i];
        if (!is_on_page(block)) {
            continue;
        }
        if (!has_begun && block->kind != BLOCK_HEADING) {
            buffer_add(html->output, "<h2>Evidence</h2>\n");
        }
        has_begun = true;
        TRY(write_block(html, i));
    }
    return ASSAY_OK;
}

static Status write_methods(const Html *html) {
    const Report *report = html->report;
    Buffer *output = html->output;
    buffer_add(output, html->is_embedded ? "<details><summary>Methods and inputs</summary>\n<p>"
                                         : "<section id=\"methods\">\n<h2>Methods</h2>\n<p>");
    for (size_t i = 0; i < report->methods.count; i++) {
        html_prose(html, "", report->methods.items[i], " ");
    }
    buffer_format(output, "Results were computed with assay %s and random seed %" PRIu64 ".</p>\n",
                  ASSAY_VERSION, report->provenance.seed);
    if (report->provenance.command_line != NULL) {
        buffer_add(output, "<p>This command makes the page again:</p>\n");
        html_text(html, html->is_embedded ? "<pre>" : "<pre id=\"command\">",
                  report->provenance.command_line, "</pre>\n");
    }
    TextList inputs = {0};
    TRY(gather_inputs(html->context, report, html->all, &inputs));
    write_list(html, "<h3>How the input was read</h3>", inputs, "");
    buffer_add(output, html->is_embedded ? "</details>\n" : "</section>\n");
    return ASSAY_OK;
}

Status html_embed(Context *context, const Report *report, uint32_t number, Buffer *output) {
    const Html html = {context, report, output, .is_embedded = true,
                       .first_id = number * IDS_APART};
    TRY(write_opening(&html));
    TRY(write_evidence(&html));
    return write_methods(&html);
}

static Status render(Context *context, const Report *report, const void *settings, Buffer *output) {
    const Html html = {context, report, output, .all = ((const DocumentSettings *)settings)->all};
    write_head(&html);
    TRY(write_opening(&html));
    write_contents(&html);
    TRY(write_evidence(&html));
    TRY(write_methods(&html));
    buffer_add(output, "</main>\n<script>");
    buffer_add(output, page_js);
    buffer_add(output, "</script>\n</body>\n</html>\n");
    return ASSAY_OK;
}

static const Parameter parameters[] = {{SHOW_ALL_PARAMETER}, {0}};

const Format html_format = {
    .entry = {"html", "one page with the figures, which needs no network, to send to others",
              parameters, sizeof(DocumentSettings)},
    .extension = ".html",
    .render = render,
};
