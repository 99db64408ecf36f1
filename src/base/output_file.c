/* Writing files whole or not at all. */
#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777, MOST_ATTEMPTS = 1000 };

static Status refuse(Context *context, const char *path) {
    return FAIL(context, ASSAY_SYSTEM_ERROR, "cannot write %s: %s", path, strerror(errno));
}

/* Renaming onto a link would replace the link, not the file that it names. */
static const char *follow_links(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *followed = arena_copy(arena, real == NULL ? path : real);
    free(real);
    return followed;
}

/* One path for each file, whether or not it exists yet. False for what cannot be overwritten: a
 * stream, a device, or a file in no folder. */
static bool resolve(const char *path, char resolved[PATH_MAX]) {
    struct stat file;
    if (strcmp(path, "-") == 0 || strncmp(path, "/dev/std", strlen("/dev/std")) == 0) {
        return false;
    }
    if (stat(path, &file) == 0) {
        return S_ISREG(file.st_mode) && realpath(path, resolved) != NULL;
    }
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (realpath(dirname(copy), resolved) == NULL) {
        return false;
    }
    const char *slash = strrchr(path, '/');
    const size_t length = strlen(resolved);
    snprintf(resolved + length, PATH_MAX - length, "/%s", slash == NULL ? path : slash + 1);
    return true;
}

bool output_replaces(const char *path, const char *other) {
    char first[PATH_MAX];
    char second[PATH_MAX];
    return resolve(path, first) && resolve(other, second) && strcmp(first, second) == 0;
}

static Status open_temporary(Context *context, OutputFile *file) {
    TRY(allocated(file->destination = follow_links(context->arena, file->path)));
    const char *slash = strrchr(file->destination, '/');
    const int folder_length = slash == NULL ? 0 : (int)(slash - file->destination) + 1;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        file->temporary = arena_format(context->arena, "%.*s.assay-%ld-%d.tmp", folder_length,
                                       file->destination, (long)getpid(), attempt);
        TRY(allocated(file->temporary));
        file->descriptor =
            open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        if (file->descriptor >= 0 || errno != EEXIST) {
            break;
        }
    }
    return ASSAY_OK;
}

Status output_open(Context *context, const char *path, OutputFile *file) {
    *file = (OutputFile){.path = path};
    if (path[0] == '\0' || strcmp(path, "-") == 0) {
        return BAD_USAGE(context, "cannot write to '%s'; give a file's name, or /dev/stdout", path);
    }
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    const bool is_stream = strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
                           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
    if (exists && (is_stream || !S_ISREG(existing.st_mode))) {
        file->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    } else if (exists && access(path, W_OK) != 0) {
        return refuse(context, path);
    } else {
        TRY(open_temporary(context, file));
    }
    if (file->descriptor < 0) {
        return refuse(context, path);
    }
    if (exists && file->temporary != NULL) {
        fchmod(file->descriptor, existing.st_mode & PERMISSION_BITS);
    }
    file->is_open = true;
    return ASSAY_OK;
}

Status output_write(Context *context, OutputFile *file, const char *bytes, size_t length) {
    while (length > 0) {
        TRY(progress_poll(context));
        const ssize_t written = write(file->descriptor, bytes, length);
        if (written < 0 && errno != EINTR) {
            return refuse(context, file->path);
        }
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
        }
    }
    return ASSAY_OK;
}

Status output_write_buffer(Context *context, OutputFile *file, const Buffer *buffer) {
    const char *text = NULL;
    TRY(buffer_finish(buffer, &text));
    return output_write(context, file, text, buffer->length);
}

Status output_close(Context *context, OutputFile *file, Status status) {
    if (!file->is_open) {
        return status;
    }
    file->is_open = false;
    status = status == ASSAY_OK ? arena_status(context->arena) : status;
    const bool replaces = file->temporary != NULL;
    /* Without the sync, a power cut just after the rename could leave an empty file. */
    if (status == ASSAY_OK && replaces && fsync(file->descriptor) != 0 && errno != EINVAL) {
        status = refuse(context, file->path);
    }
    if (close(file->descriptor) != 0 && status == ASSAY_OK) {
        status = refuse(context, file->path);
    }
    if (status == ASSAY_OK && replaces && rename(file->temporary, file->destination) != 0) {
        status = refuse(context, file->path);
    }
    if (status != ASSAY_OK && replaces) {
        unlink(file->temporary);
    }
    return status;
}

Status output_write_whole(Context *context, const char *path, const char *bytes, size_t length) {
    OutputFile file;
    TRY(output_open(context, path, &file));
    return output_close(context, &file, output_write(context, &file, bytes, length));
}
