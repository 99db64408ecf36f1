/* Where the report goes, and in which format. */
#include "cli.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool wants_colour(const Invocation *invocation) {
    const char *refusal = getenv("NO_COLOR");
    return invocation->path == NULL && is_terminal(stdout) && (refusal == NULL || *refusal == '\0');
}

static assay_status choose_format_by_extension(Invocation *invocation, const char *extension) {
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
        invocation->format =
            text_at(assay_report_root(invocation->description), "commands.0.format");
    }
    if (strcasecmp(invocation->format, "text") == 0) {
        invocation->format = wants_colour(invocation) ? "text:colour=yes" : "text";
    }
    return ASSAY_OK;
}

static bool is_used_otherwise(const Invocation *invocation, const char *path) {
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    for (size_t i = 0; i < invocation->file_count && (!exists || S_ISREG(file.st_mode)); i++) {
        struct stat other;
        if (strcmp(invocation->files[i], path) == 0 ||
            (exists && stat(invocation->files[i], &other) == 0 && other.st_dev == file.st_dev &&
             other.st_ino == file.st_ino)) {
            return true;
        }
    }
    return false;
}

/* A regular file is replaced by a new one beside it, so its folder must be writable too. */
int obstacle_to_writing(const char *path) {
    char target[PATH_MAX];
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode)) {
            return EISDIR;
        }
        if (access(path, W_OK) != 0) {
            return errno;
        }
        if (!S_ISREG(file.st_mode) || realpath(path, target) == NULL) {
            return 0;
        }
    } else if (errno != ENOENT || *path == '\0' || path[strlen(path) - 1] == '/') {
        return errno;
    } else {
        snprintf(target, sizeof target, "%s", path);
    }
    return access(dirname(target), W_OK | X_OK) == 0 ? 0 : errno;
}

assay_status check_destination(Invocation *invocation, const char *flag, const char *path) {
    if (is_used_otherwise(invocation, path)) {
        return fail(&invocation->error, ASSAY_BAD_USAGE,
                    "%s would overwrite '%s', which the command also uses; name another file", flag,
                    path);
    }
    const int obstacle = obstacle_to_writing(path);
    if (obstacle != 0) {
        return fail(&invocation->error, ASSAY_SYSTEM_ERROR,
                    "cannot write '%s': %s; give %s a file in a folder that you can write to", path,
                    strerror(obstacle), flag);
    }
    return ASSAY_OK;
}

assay_status prepare_output(Invocation *invocation) {
    TRY(settle_format(invocation));
    return invocation->path == NULL ? ASSAY_OK
                                    : check_destination(invocation, "-o", invocation->path);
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
    if (strncasecmp(invocation->format, "csv", strlen("csv")) != 0 &&
        strncasecmp(invocation->format, "svg", strlen("svg")) != 0 &&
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

assay_status write_report(Invocation *invocation, const assay_report *report) {
    assay_error *error = &invocation->error;
    TRY(print_notes_apart(invocation, report));
    if (invocation->path != NULL) {
        return save_report(invocation, report, invocation->format, invocation->path);
    }
    assay_error printing = {0};
    const assay_status status =
        assay_report_write(report, invocation->format, print_bytes, &printing, error);
    if (printing.status != ASSAY_OK) {
        *error = printing;
    }
    return status;
}
