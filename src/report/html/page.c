/* The HTML format: one page that holds all it needs. */
#include "report/html/html.h"

#include "report/format.h"
#include "report/paper.h"
#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <string.h>

enum { MAX_NAMED_IN_FOLD = 3 };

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

/* The count of blocks if there is none. */
static size_t main_figure(const Report *report) {
    size_t index = 0;
    while (index < report->block_count && report->blocks[index].kind != BLOCK_FIGURE) {
        index++;
    }
    return index;
}

static Status write_opening(const Html *html) {
    const Value *answer = html->report->answer;
    buffer_add(html->output,
               html->is_embedded ? "<section class=\"answer\">\n" : "<section id=\"answer\">\n");
    for (size_t i = 0; i < assay_value_count(answer); i++) {
        html_prose(html, "<p>", assay_value_text(assay_value_at(answer, i)), "</p>\n");
    }
    buffer_add(html->output, "</section>\n");
    const size_t figure = main_figure(html->report);
    TRY(figure < html->report->block_count ? html_figure(html, figure) : ASSAY_OK);
    TextList notes = {0};
    TRY(gather_notes(html->context, html->report, html->all, &notes));
    if (notes.count > 0) {
        buffer_add(html->output,
                   html->is_embedded ? "<section class=\"notes\">\n" : "<section id=\"notes\">\n");
        write_list(html, "<h2>Before you rely on this</h2>", notes, "</section>");
    }
    return ASSAY_OK;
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

static bool is_on_page(const Report *report, size_t index) {
    const Block *block = &report->blocks[index];
    return block->kind == BLOCK_FIGURE ? index != main_figure(report) : block_is_shown(block);
}

static bool is_folded(const Block *block) {
    return block->is_detail || (block->kind == BLOCK_FIGURE && !block->figure->is_featured);
}

static void open_fold(const Html *html, const char *summary) {
    html_text(html, html->all ? "<details open><summary>" : "<details><summary>", summary,
              "</summary>\n");
}

/* The blocks from `first` up to `end` that are folded, or else those that are not. */
static Status write_blocks(const Html *html, size_t first, size_t end, bool folded) {
    for (size_t i = first; i < end; i++) {
        if (is_on_page(html->report, i) && is_folded(&html->report->blocks[i]) == folded) {
            TRY(write_block(html, i));
        }
    }
    return ASSAY_OK;
}

/* "More: Residuals of a; Residuals of b". NULL if nothing is folded. */
static const char *fold_summary(const Html *html, size_t first, size_t end) {
    Buffer text = {.arena = html->context->arena};
    size_t count = 0;
    size_t titles = 0;
    buffer_add(&text, "More");
    for (size_t i = first; i < end; i++) {
        const Block *block = &html->report->blocks[i];
        if (!is_on_page(html->report, i) || !is_folded(block)) {
            continue;
        }
        count++;
        const bool is_titled =
            (block->view != NULL || block->figure != NULL) && *block->text != '\0';
        if (is_titled && titles++ < MAX_NAMED_IN_FOLD) {
            buffer_format(&text, titles == 1 ? ": %s" : "; %s", html_spelt(html, block->text));
        }
    }
    if (titles > MAX_NAMED_IN_FOLD) {
        buffer_format(&text, "; and %zu more", titles - MAX_NAMED_IN_FOLD);
    }
    return count > 0 ? buffer_text(&text) : NULL;
}

static bool is_all_folded(const Report *report, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (is_on_page(report, i) && !is_folded(&report->blocks[i])) {
            return false;
        }
    }
    return true;
}

/* A section's detail is gathered at its end. If it has nothing else, its heading names the fold. */
static Status write_section(const Html *html, size_t first, size_t end) {
    const Block *heading = &html->report->blocks[first];
    const bool names_fold =
        heading->kind == BLOCK_HEADING && is_all_folded(html->report, first + 1, end);
    const char *summary = fold_summary(html, first + names_fold, end);
    TRY(write_blocks(html, first + names_fold, end, false));
    if (summary != NULL) {
        open_fold(html, names_fold ? heading->text : summary);
        TRY(write_blocks(html, first + names_fold, end, true));
        buffer_add(html->output, "</details>\n");
    }
    return ASSAY_OK;
}

static Status write_evidence(const Html *html) {
    const Report *report = html->report;
    for (size_t first = 0, end = 1; first < report->block_count; end++) {
        if (end == report->block_count || report->blocks[end].kind == BLOCK_HEADING) {
            TRY(write_section(html, first, end));
            first = end;
        }
    }
    return ASSAY_OK;
}

static Status write_methods(const Html *html) {
    const Report *report = html->report;
    Buffer *output = html->output;
    PaperMethods methods;
    TRY(paper_methods(html->context, report, &methods));
    buffer_add(output, html->is_embedded ? "<details><summary>Methods and inputs</summary>\n"
                                         : "<section id=\"methods\">\n<h2>Methods</h2>\n");
    html_prose(html, "<p>", methods.paragraph, "</p>\n");
    write_list(html, "<h3>References</h3>", methods.references, "");
    if (!html->is_embedded) {
        open_fold(html, "How to make this page again, and how the input was read");
    }
    if (report->provenance.command_line != NULL) {
        html_text(html, html->is_embedded ? "<pre>" : "<pre id=\"command\">",
                  report->provenance.command_line, "</pre>\n");
    }
    TextList inputs = {0};
    TRY(gather_inputs(html->context, report, html->all, &inputs));
    write_list(html, "", inputs, "");
    buffer_add(output, html->is_embedded ? "</details>\n" : "</details>\n</section>\n");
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
