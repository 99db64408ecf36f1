/* Rendering a report for a caller. */
#include "api/arguments.h"
#include "io/output_file.h"
#include "report/format.h"
#include "report/html/html.h"

#include <stdlib.h>
#include <string.h>

const assay_value *assay_report_root(const assay_report *report) {
    return report == NULL ? NULL : report->root;
}

static const Block *block_at(const Report *report, BlockKind kind, size_t index) {
    for (size_t i = 0; report != NULL && i < report->block_count; i++) {
        if (report->blocks[i].kind == kind && index-- == 0) {
            return &report->blocks[i];
        }
    }
    return NULL;
}

const char *assay_report_table_name(const assay_report *report, size_t index) {
    const Block *block = block_at(report, BLOCK_TABLE, index);
    return block == NULL ? NULL : block->view->name;
}

const char *assay_report_figure_name(const assay_report *report, size_t index) {
    const Block *block = block_at(report, BLOCK_FIGURE, index);
    return block == NULL ? NULL : block->figure->name;
}

static Status drain_rest(const Buffer *output) {
    return output->drain == NULL ? ASSAY_OK
                                 : output->drain(output->sink, buffer_text(output), output->length);
}

static Status render(Context *context, const Report *report, const char *format, Buffer *output) {
    if (report == NULL || format == NULL) {
        return BAD_USAGE(context, "rendering needs a report and a format, not NULL");
    }
    output->arena = context->arena;
    TRY(report_render(context, report, format, output));
    return drain_rest(output);
}

/* The caller's copy outlives every arena. */
static Status render_to_text(Context *context, const Report *report, const char *format,
                             char **text) {
    if (text == NULL) {
        return BAD_USAGE(context, "assay_report_render needs a place for the text, not NULL");
    }
    Spec spec;
    if (format != NULL) {
        TRY(spec_parse(context, &format_catalog, format, &spec));
        if (((const Format *)spec.entry)->is_binary) {
            return BAD_USAGE(context, "%s is no text; use assay_report_save or assay_report_write",
                             spec.entry->name);
        }
    }
    Buffer output = {0};
    TRY(render(context, report, format, &output));
    *text = arena_hand_over(context->arena, buffer_text(&output), output.length + 1);
    return allocated(*text);
}

typedef struct FileSink {
    Context *context;
    const char *path;
    OutputFile file;
} FileSink;

static Status drain_to_file(void *given, const char *bytes, size_t length) {
    FileSink *sink = given;
    TRY(progress_poll(sink->context));
    if (!sink->file.is_open) {
        TRY(output_open(sink->context, sink->path, &sink->file));
    }
    return output_write(sink->context, &sink->file, bytes, length);
}

static Status render_to_file(Context *context, const Report *report, const char *format,
                             const char *path) {
    if (path == NULL) {
        return BAD_USAGE(context, "assay_report_save needs a path, not NULL");
    }
    TRY(report == NULL ? ASSAY_OK : ledger_check_late_output(context, &report->files, path));
    FileSink sink = {.context = context, .path = path};
    Buffer output = {.drain = drain_to_file, .sink = &sink};
    return output_close(context, &sink.file, render(context, report, format, &output));
}

assay_status assay_report_render(const assay_report *report, const char *format, char **text,
                                 assay_error *error) {
    if (text != NULL) {
        *text = NULL;
    }
    Call call;
    TRY(call_open(&call, error));
    return call_close(&call, render_to_text(&call.context, report, format, text));
}

assay_status assay_format_check(const char *format, assay_error *error) {
    Spec spec;
    Call call;
    TRY(call_open(&call, error));
    return call_close(
        &call, spec_parse(&call.context, &format_catalog, format == NULL ? "" : format, &spec));
}

assay_status assay_report_save(const assay_report *report, const char *format, const char *path,
                               assay_progress_callback on_progress, void *user,
                               assay_error *error) {
    Call call;
    TRY(call_open(&call, error));
    progress_watch(&call.context, on_progress, user);
    progress_begin(&call.context, "writing", 0);
    return call_close(&call, render_to_file(&call.context, report, format, path));
}

assay_status assay_text_save(const char *text, const char *path, assay_error *error) {
    if (text == NULL || path == NULL) {
        return refuse_null(__func__, error);
    }
    Call call;
    TRY(call_open(&call, error));
    return call_close(&call, output_write_whole(&call.context, path, text, strlen(text)));
}

assay_status assay_report_write_spelt(const assay_report *report, const char *format,
                                      assay_spelling spelling, assay_write_callback callback,
                                      void *user, assay_error *error) {
    if (callback == NULL) {
        return refuse_null("assay_report_write", error);
    }
    Call call;
    TRY(call_open(&call, error));
    call.context.spelling = spelling;
    return call_close(
        &call, render(&call.context, report, format, &(Buffer){.drain = callback, .sink = user}));
}

assay_status assay_report_write(const assay_report *report, const char *format,
                                assay_write_callback callback, void *user, assay_error *error) {
    return assay_report_write_spelt(report, format, ASSAY_SPELLING_SHELL, callback, user, error);
}

static Status embed(Context *context, const Report *report, uint32_t number, Buffer *output) {
    output->arena = context->arena;
    TRY(html_embed(context, report, number, output));
    TRY(report_render_status(context, report, output));
    return drain_rest(output);
}

assay_status assay_report_embed_spelt(const assay_report *report, uint32_t number,
                                      assay_spelling spelling, assay_write_callback callback,
                                      void *user, assay_error *error) {
    if (report == NULL || callback == NULL) {
        return refuse_null("assay_report_embed", error);
    }
    Call call;
    TRY(call_open(&call, error));
    call.context.spelling = spelling;
    return call_close(
        &call, embed(&call.context, report, number, &(Buffer){.drain = callback, .sink = user}));
}

assay_status assay_report_embed(const assay_report *report, uint32_t number,
                                assay_write_callback callback, void *user, assay_error *error) {
    return assay_report_embed_spelt(report, number, ASSAY_SPELLING_SHELL, callback, user, error);
}

void assay_text_free(char *text) {
    free(text);
}
