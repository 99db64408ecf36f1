/* Rendering a report for a caller. Its values are read by report/value_access.c. */
#include "base/output_file.h"
#include "report/format.h"
#include "report/tree.h"

#include <stdlib.h>
#include <string.h>

const assay_value *assay_report_root(const assay_report *report) {
    return report == NULL ? NULL : report->root;
}

static Status render(Context *context, const Report *report, const char *format, Buffer *output) {
    if (report == NULL || format == NULL) {
        return BAD_USAGE(context, "rendering needs a report and a format, not NULL");
    }
    *output = (Buffer){.arena = context->arena};
    return report_render(context, report, format, output);
}

/* The caller's copy outlives every arena. */
static Status render_to_text(Context *context, const Report *report, const char *format,
                             char **text) {
    if (text == NULL) {
        return BAD_USAGE(context, "assay_report_render needs a place for the text, not NULL");
    }
    Buffer output;
    TRY(render(context, report, format, &output));
    *text = strdup(buffer_text(&output));
    return allocated(*text);
}

static Status render_to_file(Context *context, const Report *report, const char *format,
                             const char *path) {
    if (path == NULL) {
        return BAD_USAGE(context, "assay_report_save needs a path, not NULL");
    }
    Buffer output;
    TRY(render(context, report, format, &output));
    return output_write_whole(context, path, buffer_text(&output), output.length);
}

assay_status assay_report_render(const assay_report *report, const char *format, char **text,
                                 assay_error *error) {
    if (text != NULL) {
        *text = NULL;
    }
    Error failure = {0};
    Context context;
    Status status = context_open(&context, &failure);
    if (status == ASSAY_OK) {
        status = render_to_text(&context, report, format, text);
    }
    context_close(&context);
    return error_deliver(status, &failure, error);
}

assay_status assay_format_check(const char *format, assay_error *error) {
    Error failure = {0};
    Context context;
    Spec spec;
    Status status = context_open(&context, &failure);
    if (status == ASSAY_OK) {
        status = spec_parse(&context, &format_catalog, format == NULL ? "" : format, &spec);
    }
    context_close(&context);
    return error_deliver(status, &failure, error);
}

assay_status assay_report_save(const assay_report *report, const char *format, const char *path,
                               assay_error *error) {
    Error failure = {0};
    Context context;
    Status status = context_open(&context, &failure);
    if (status == ASSAY_OK) {
        status = render_to_file(&context, report, format, path);
    }
    context_close(&context);
    return error_deliver(status, &failure, error);
}

void assay_text_free(char *text) {
    free(text);
}
