/* A report's life, and the story that it tells: answers, blocks of evidence, and methods. */
#include "report/tree.h"

enum { SCHEMA_VERSION = 1 };

Report *report_new(const char *command) {
    Arena arena = {0};
    Report *report = arena_allocate(&arena, 1, sizeof *report);
    if (report == NULL) {
        arena_free(&arena);
        return NULL;
    }
    *report = (Report){.arena = arena,
                       .making = PTHREAD_MUTEX_INITIALIZER,
                       .files.lock = PTHREAD_MUTEX_INITIALIZER};
    report->root = container_new(report, ASSAY_OBJECT);
    put_count(report->root, "schema", SCHEMA_VERSION);
    put_text(report->root, "command", command);
    report->notes = put_list(report->root, "notes");
    report->answer = put_list(report->root, "answer");
    return report;
}

void assay_report_free(Report *report) {
    if (report != NULL) {
        pthread_mutex_destroy(&report->making);
        arena_free(&report->files.arena);
        Arena arena = report->arena; /* the report lies within it */
        arena_free(&arena);
    }
}

static void list_figures(Report *report) {
    Value *list = put_list(report->root, "figures");
    for (size_t i = 0; i < report->block_count; i++) {
        const Figure *figure = report->blocks[i].figure;
        if (figure != NULL) {
            Value *item = put_object(list, NULL);
            put_text(item, "name", figure->name);
            put_text(item, "title", figure->title);
            put_text(item, "caption", figure->caption);
        }
    }
}

static const char *copy_marked(Report *report, const char *text) {
    return text == NULL ? NULL : report_marked(report, report_copy(report, text));
}

static void keep_journal(Report *report, const Journal *journal) {
    report->journal = report_allocate(report, journal->count, sizeof *report->journal);
    for (size_t i = 0; report->journal != NULL && i < journal->count; i++) {
        const Note *note = &journal->notes[i];
        report->journal[report->journal_count++] =
            (Note){.code = copy_marked(report, note->code),
                   .text = copy_marked(report, note->text),
                   .gist = {copy_marked(report, note->gist.text),
                            copy_marked(report, note->gist.subject)}};
    }
}

Status report_finish(Report *report, const Context *context) {
    const Journal *journal = context->journal;
    keep_journal(report, journal);
    report->inputs = put_list(report->root, "inputs");
    for (size_t i = 0; i < journal->count; i++) {
        const Note *kept = &journal->notes[i];
        if (kept->code == NULL) {
            put_text(report->inputs, NULL, kept->text);
        } else {
            Value *note = put_object(report->notes, NULL);
            put_text(note, "code", kept->code);
            put_text(note, "text", kept->text);
        }
    }
    Value *methods = put_list(report->root, "methods");
    for (size_t i = 0; i < report->methods.count; i++) {
        put_text(methods, NULL, report_marked(report, report->methods.items[i]));
    }
    if (report->wants_figures) {
        list_figures(report);
    }
    TRY(arena_status(context->arena));
    return report->out_of_memory || journal->out_of_memory ? ASSAY_OUT_OF_MEMORY : ASSAY_OK;
}

void report_provenance(Report *report, Provenance provenance) {
    const char *line = provenance.command_line;
    report->provenance = (Provenance){.subject = report_copy(report, provenance.subject),
                                      .command_line = line ? report_copy(report, line) : NULL,
                                      .seed = provenance.seed,
                                      .level = provenance.level};
}

Value *report_root(Report *report) {
    return report->root;
}

Value *report_loose_list(Report *report) {
    return container_new(report, ASSAY_LIST);
}

__attribute__((format(printf, 2, 0))) static const char *compose(Report *report, const char *format,
                                                                 va_list arguments) {
    const char *text = arena_format_list(&report->arena, format, arguments);
    report->out_of_memory |= text == NULL;
    return text == NULL ? NULL : report_copy(report, text);
}

/* Declares `text` as the formatted arguments of the calling function; NULL if memory ran out. */
#define COMPOSE(report, format)                            \
    va_list arguments;                                     \
    va_start(arguments, format);                           \
    const char *text = compose(report, format, arguments); \
    va_end(arguments)

void report_add_block(Report *report, Block block) {
    Block *blocks = report_grow(report, report->blocks, &report->block_capacity,
                                report->block_count + 1, sizeof *blocks);
    if (blocks == NULL) {
        return;
    }
    report->blocks = blocks;
    if (block.text != NULL) {
        block.is_detail |= report->adds_detail;
        blocks[report->block_count++] = block;
    }
}

void report_detail(Report *report, bool is_on) {
    report->adds_detail = is_on;
}

static void add_once(Report *report, TextList *list, const char *text) {
    for (size_t i = 0; text != NULL && i < list->count; i++) {
        if (text_equal(list->items[i], text)) {
            return;
        }
    }
    report->out_of_memory |= text_list_add(&report->arena, list, text) != ASSAY_OK;
}

void report_answer(Report *report, const char *format, ...) {
    COMPOSE(report, format);
    put_text(report->answer, NULL, report_marked(report, text));
    if (report->adds_detail) {
        report_answer_on_screen(report, "%s", "");
    }
}

void report_answer_on_screen(Report *report, const char *format, ...) {
    COMPOSE(report, format);
    const size_t count = assay_value_count(report->answer);
    const char *answer = assay_value_text(assay_value_at(report->answer, count - 1));
    report->out_of_memory |=
        text_list_add(&report->arena, &report->answers_changed, answer) != ASSAY_OK ||
        text_list_add(&report->arena, &report->answers_changed, text) != ASSAY_OK;
}

void report_heading(Report *report, const char *format, ...) {
    COMPOSE(report, format);
    report_add_block(report, (Block){.kind = BLOCK_HEADING, .text = text});
}

void report_paragraph(Report *report, const char *format, ...) {
    COMPOSE(report, format);
    report_add_block(report, (Block){.kind = BLOCK_PARAGRAPH, .text = text});
}

void report_verbatim(Report *report, const char *format, ...) {
    COMPOSE(report, format);
    report_add_block(report, (Block){.kind = BLOCK_VERBATIM, .text = text});
}

void report_on_screen(Report *report, const char *format, ...) {
    COMPOSE(report, format);
    if (report->block_count > 0) {
        report->blocks[report->block_count - 1].screen_text = text;
    }
}

void report_method(Report *report, const char *format, ...) {
    COMPOSE(report, format);
    add_once(report, &report->methods, text);
}

void report_method_name(Report *report, const char *format, ...) {
    COMPOSE(report, format);
    add_once(report, &report->method_names, text);
}

View *report_table(Report *report, const char *name, const Value *rows, const char *title_format,
                   ...) {
    COMPOSE(report, title_format);
    View *view = report_allocate(report, 1, sizeof *view);
    if (view != NULL) {
        *view = (View){.report = report,
                       .name = report_copy(report, name),
                       .rows = rows,
                       .row_limit = SIZE_MAX,
                       .screen_row_limit = SIZE_MAX,
                       .is_detail = report->adds_detail};
        report_add_block(report, (Block){.kind = BLOCK_TABLE, .text = text, .view = view});
    }
    return view;
}
