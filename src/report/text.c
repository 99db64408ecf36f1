/* The text format: the answer, the evidence, the notes, and last the small print. */
#include "report/display.h"
#include "report/format.h"
#include "report/text_table.h"

#include <string.h>

enum { MOST_NOTES_OF_A_KIND = 3, MOST_INPUTS = 20 };

typedef struct TextSettings {
    bool colour;
} TextSettings;

static void leave_blank_line(const Page *page) {
    buffer_add(page->output, page->output->length > 0 ? "\n" : "");
}

/* Later lines hang under the end of `lead`. NULL text is taken for a failed allocation. */
static Status write_prose(const Page *page, const char *lead, const char *text, Tone tone) {
    TRY(allocated(text));
    TRY(allocated(text = display_safe(page->arena, text)));
    tone_begin(page, tone);
    buffer_add(page->output, lead);
    display_wrap(page->output, text, strlen(lead), PAGE_WIDTH);
    tone_end(page, tone);
    buffer_add(page->output, "\n");
    return ASSAY_OK;
}

static Status write_after_gap(const Page *page, const char *text, Tone tone) {
    leave_blank_line(page);
    return write_prose(page, "", text, tone);
}

static Status write_verbatim(const Page *page, const char *text) {
    while (*text != '\0') {
        const size_t length = strcspn(text, "\n");
        const char *line = arena_copy_bytes(page->arena, text, length);
        TRY(allocated(line));
        TRY(allocated(line = display_safe(page->arena, line)));
        buffer_format(page->output, "%*s%s\n", length > 0 ? PAGE_INDENT : 0, "", line);
        text += length + (text[length] == '\n');
    }
    return ASSAY_OK;
}

static Status write_omission(const Page *page, size_t count, const char *noun) {
    const char *text =
        arena_format(page->arena, "... and %s more %s%s (--format json has them all)",
                     number_count(count).text, noun, plural(count));
    return count == 0 ? ASSAY_OK : write_prose(page, "  ", text, TONE_FAINT);
}

static Status write_table(const Page *page, const Block *block) {
    Grid grid;
    TRY(grid_of_view(page->arena, block->view, block->view->row_limit, &grid));
    if (*block->text != '\0') {
        TRY(write_prose(page, "", block->text, TONE_STRONG));
    }
    TRY(write_grid(page, &grid));
    TRY(write_omission(page, grid.hidden_row_count, "row"));
    for (size_t i = 0; i < grid.footnotes.count; i++) {
        TRY(write_prose(page, "  ", grid.footnotes.items[i], TONE_FAINT));
    }
    return ASSAY_OK;
}

static Status write_block(const Page *page, const Block *block) {
    switch (block->kind) {
    case BLOCK_HEADING:
        return write_prose(page, "", block->text, TONE_STRONG);
    case BLOCK_PARAGRAPH:
        return write_prose(page, "", block->text, TONE_PLAIN);
    case BLOCK_VERBATIM:
        return write_verbatim(page, block->text);
    default:
        return write_table(page, block);
    }
}

static bool is_empty_table(const Block *block) {
    return block->kind == BLOCK_TABLE &&
           (block->view->column_count == 0 || assay_value_count(block->view->rows) == 0);
}

static Status write_evidence(const Page *page, const Report *report) {
    bool under_heading = false;
    for (size_t i = 0; i < report->block_count; i++) {
        const Block *block = &report->blocks[i];
        if (is_empty_table(block)) {
            continue;
        }
        if (!under_heading || (block->kind == BLOCK_TABLE && *block->text != '\0')) {
            leave_blank_line(page);
        }
        TRY(write_block(page, block));
        under_heading = block->kind == BLOCK_HEADING;
    }
    return ASSAY_OK;
}

static Status write_answer(const Page *page, const Value *answer) {
    for (size_t i = 0; i < assay_value_count(answer); i++) {
        TRY(write_after_gap(page, assay_value_text(assay_value_at(answer, i)), TONE_STRONG));
    }
    return ASSAY_OK;
}

static const char *note_part(const Value *notes, size_t index, const char *key) {
    return assay_value_text(assay_value_find(assay_value_at(notes, index), key));
}

/* Notes with one code stand together, and a flood of them is cut short so as not to bury others. */
static Status write_notes_like(const Page *page, const Value *notes, size_t first, bool *done) {
    const char *code = note_part(notes, first, "code");
    size_t count = 0;
    for (size_t i = first; i < assay_value_count(notes); i++) {
        if (!done[i] && text_equal(note_part(notes, i, "code"), code)) {
            done[i] = true;
            if (count++ < MOST_NOTES_OF_A_KIND) {
                TRY(write_prose(page, "  - ", note_part(notes, i, "text"), TONE_PLAIN));
            }
        }
    }
    if (count <= MOST_NOTES_OF_A_KIND) {
        return ASSAY_OK;
    }
    const char *noun = arena_format(page->arena, "%s note", code);
    TRY(allocated(noun));
    return write_omission(page, count - MOST_NOTES_OF_A_KIND, noun);
}

static Status write_notes(const Page *page, const Value *notes) {
    const size_t count = assay_value_count(notes);
    bool *done = NULL;
    NEW(page->arena, done, count);
    if (count > 0) {
        TRY(write_after_gap(page, "Notes", TONE_WARNING));
    }
    for (size_t i = 0; i < count; i++) {
        if (!done[i]) {
            TRY(write_notes_like(page, notes, i, done));
        }
    }
    return ASSAY_OK;
}

static Status write_small_print(const Page *page, const char *title, const Value *lines,
                                size_t most) {
    const size_t count = assay_value_count(lines);
    if (count > 0) {
        TRY(write_after_gap(page, title, TONE_FAINT));
    }
    for (size_t i = 0; i < count && i < most; i++) {
        TRY(write_prose(page, "  - ", assay_value_text(assay_value_at(lines, i)), TONE_FAINT));
    }
    return write_omission(page, count > most ? count - most : 0, "line");
}

static Status render_text(Context *context, const Report *report, const void *settings,
                          Buffer *output) {
    const TextSettings *options = settings;
    const Page page = {.arena = context->arena, .output = output, .colour = options->colour};
    TRY(write_answer(&page, report->answer));
    TRY(write_evidence(&page, report));
    TRY(write_notes(&page, report->notes));
    TRY(write_small_print(&page, "How the input was read", report->inputs, MOST_INPUTS));
    return write_small_print(&page, "Methods", assay_value_find(report->root, "methods"), SIZE_MAX);
}

static const Parameter parameters[] = {
    {.name = "colour",
     .kind = PARAMETER_SWITCH,
     .offset = offsetof(TextSettings, colour),
     .fallback = "no",
     .help = "use a terminal's bold, dim and colours; the command does so on a terminal, unless "
             "NO_COLOR is set"},
    {0},
};

const Format text_format = {
    .entry = {.name = "text",
              .summary = "the answer in words and the evidence in tables, for people",
              .parameters = parameters,
              .settings_size = sizeof(TextSettings)},
    .extension = ".txt",
    .render = render_text,
};
