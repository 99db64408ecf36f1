/* Choosing the report's format, and writing it. */
#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool has_format(const Invocation *invocation, const char *name) {
    const size_t length = strcspn(invocation->format, ":");
    return length == strlen(name) && strncasecmp(invocation->format, name, length) == 0;
}

static bool is_binary(const Invocation *invocation) {
    return has_format(invocation, "pdf") || has_format(invocation, "png");
}

bool has_figure_format(const Invocation *invocation) {
    return has_format(invocation, "svg") || is_binary(invocation);
}

static bool wants_colour(const Invocation *invocation) {
    const char *refusal = getenv("NO_COLOR");
    return invocation->path == NULL && is_terminal(stdout) && (refusal == NULL || *refusal == '\0');
}

/* Text under one of these names would be a file that nothing opens. */
static assay_status refuse_foreign_extension(const char *extension, assay_error *error) {
    static const char *const foreign[][2] = {
        {".docx", "write FILE.html or FILE.md"},
        {".jpg", "write FILE.png"},
        {".xlsx", "write FILE.csv"},
        {".xls", "write FILE.csv"},
        {".parquet", "write FILE.csv"},
        {".gz", "pipe the output through gzip"},
    };
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++) {
        if (strcasecmp(extension, foreign[i][0]) == 0) {
            return fail(error, ASSAY_BAD_USAGE, "-o cannot write a '%s' file; %s", extension,
                        foreign[i][1]);
        }
    }
    return ASSAY_OK;
}

static assay_status choose_format_by_extension(Invocation *invocation, const char *extension) {
    TRY(refuse_foreign_extension(extension, &invocation->error));
    TRY(fetch_list("formats", NULL, &invocation->formats, &invocation->error));
    const assay_value *formats =
        assay_value_find(assay_report_root(invocation->formats), "formats");
    for (size_t i = 0; i < assay_value_count(formats); i++) {
        if (strcasecmp(text_at(assay_value_at(formats, i), "extension"), extension) == 0) {
            invocation->format = text_at(assay_value_at(formats, i), "name");
        }
    }
    return ASSAY_OK;
}

static assay_status settle_format(Invocation *invocation) {
    const char *extension = invocation->path != NULL ? strrchr(invocation->path, '.') : NULL;
    if (invocation->format != NULL) {
        TRY(assay_format_check(invocation->format, &invocation->error));
    } else if (extension != NULL) {
        TRY(choose_format_by_extension(invocation, extension));
    }
    if (invocation->format == NULL) {
        invocation->format = text_at(described_command(invocation), "format");
    }
    if (strcasecmp(invocation->format, "text") == 0) {
        invocation->format = wants_colour(invocation) ? "text:colour=yes" : "text";
    }
    return ASSAY_OK;
}

assay_status prepare_output(Invocation *invocation) {
    TRY(settle_format(invocation));
    if (invocation->request == NULL) { /* help */
        return ASSAY_OK;
    }
    const bool is_named = invocation->path != NULL;
    if (!is_named && is_binary(invocation) && is_terminal(stdout)) {
        return fail(&invocation->error, ASSAY_BAD_USAGE,
                    "a terminal cannot show this format; name a file with -o");
    }
    return assay_request_add_destination(invocation->request, is_named ? "-o" : "standard output",
                                         is_named ? invocation->path : "/dev/stdout",
                                         &invocation->error);
}

static assay_status print_bytes(void *error, const char *bytes, size_t length) {
    if (fwrite(bytes, 1, length, stdout) != length || fflush(stdout) == EOF) {
        return fail(error, ASSAY_SYSTEM_ERROR, "cannot write to standard output: %s",
                    strerror(errno));
    }
    return ASSAY_OK;
}

assay_status print_text(const char *text, assay_error *error) {
    return print_bytes(error, text, strlen(text));
}

/* A lone table or figure has no place for the notes, and they must not be lost. */
static assay_status print_notes_apart(Invocation *invocation, const assay_report *report) {
    const char *table = strstr(invocation->format, "table=");
    if (!has_format(invocation, "csv") && !has_figure_format(invocation) &&
        (table == NULL || strstr(table, "=notes") != NULL)) {
        return ASSAY_OK;
    }
    char *notes = NULL;
    TRY(assay_report_render(report, "text:table=notes", &notes, &invocation->error));
    fputs(notes, stderr);
    assay_text_free(notes);
    return ASSAY_OK;
}

static int stop_if_asked(void *user, const assay_progress *progress) {
    (void)user;
    (void)progress;
    return stop_was_asked();
}

assay_status save_report(Invocation *invocation, const assay_report *report, const char *format,
                         const char *path) {
    hold_stop_signals();
    const assay_status status =
        assay_report_save(report, format, path, stop_if_asked, NULL, &invocation->error);
    release_stop_signals();
    return status;
}

static assay_status print_report(Invocation *invocation, const assay_report *report) {
    assay_error printing = {0};
    const assay_status status =
        assay_report_write(report, invocation->format, print_bytes, &printing, &invocation->error);
    if (printing.status != ASSAY_OK) {
        invocation->error = printing;
    }
    return status;
}

assay_status write_report(Invocation *invocation, const assay_report *report) {
    TRY(invocation->path == NULL
            ? print_report(invocation, report)
            : save_report(invocation, report, invocation->format, invocation->path));
    return print_notes_apart(invocation, report);
}
