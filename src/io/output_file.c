/* Writing files whole or not at all. */
#include "io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/input_file.h"

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777, MAX_DRAFTS = 1000, MAX_DESCRIPTOR_DIGITS = 9 };

static Status refuse(Context *context, const char *path) {
    return FAIL(context, ASSAY_SYSTEM_ERROR, "cannot write %s: %s", path, strerror(errno));
}

PathParts path_parts(const char *path) {
    const char *slash = strrchr(path, '/');
    PathParts parts = {.folder = "./", .name = slash == NULL ? path : slash + 1};
    if (slash != NULL) {
        snprintf(parts.folder, sizeof parts.folder, "%.*s", (int)(parts.name - path), path);
    }
    return parts;
}

/* The descriptor that the path names, or -1. */
static int stream_descriptor(const char *path) {
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (size_t i = 0; i < COUNT_OF(standard); i++) {
        if (text_equal(path, standard[i])) {
            return (int)i;
        }
    }
    const PathParts parts = path_parts(path);
    const size_t digits = strspn(parts.name, "0123456789");
    const bool is_numbered =
        digits > 0 && digits <= MAX_DESCRIPTOR_DIGITS && parts.name[digits] == '\0';
    return is_numbered && (text_equal(parts.folder, "/dev/fd/") ||
                           text_equal(parts.folder, "/proc/self/fd/"))
               ? (int)strtol(parts.name, NULL, 10)
               : -1;
}

bool output_is_stream(const char *path) {
    return stream_descriptor(path) >= 0;
}

/* Renaming onto a link would replace the link, not the file that it names. */
static const char *follow_links(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return arena_copy(arena, realpath(path, real) == NULL ? path : real);
}

/* 0, or the errno with which writing would fail. A regular file is replaced by a new one beside it,
 * so its folder must be writable too. */
static int obstacle_to_writing(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode)) {
            return EISDIR;
        }
        if (access(path, W_OK) != 0) {
            return errno;
        }
        if (!S_ISREG(file.st_mode)) {
            return 0;
        }
    } else if (errno != ENOENT || *path_parts(path).name == '\0') {
        return errno;
    }
    return access(path_parts(path).folder, W_OK | X_OK) == 0 ? 0 : errno;
}

Status output_check(Context *context, const char *path) {
    if (text_equal(path, "-")) {
        return BAD_USAGE(context, "cannot write to '-'; give a file's name, or /dev/stdout");
    }
    const char *destination = follow_links(context->arena, path);
    TRY(allocated(destination));
    DatabaseHeader header;
    TRY(database_header(path, &header));
    if (header.is_database) {
        return BAD_USAGE(context,
                         "writing text would overwrite the database '%s'; name another file",
                         output_is_stream(path) ? destination : path);
    }
    const int obstacle = output_is_stream(path) ? 0 : obstacle_to_writing(destination);
    if (obstacle != 0) {
        return FAIL(context, ASSAY_SYSTEM_ERROR,
                    "cannot write '%s': %s; name a file in a folder that you can write to", path,
                    strerror(obstacle));
    }
    return ASSAY_OK;
}

/* A writer holds a lock on its draft, so one that can be locked was left by a killed process. */
static void remove_if_abandoned(const char *draft) {
    const int descriptor = open(draft, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) {
        return;
    }
    struct stat locked;
    struct stat named;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &locked) == 0 &&
        lstat(draft, &named) == 0 && locked.st_ino == named.st_ino) {
        unlink(draft);
    }
    close(descriptor);
}

/* Links the open draft to `name` or, if there is none yet, makes one there. False sets errno. */
static bool take_name(OutputFile *file, const char *name) {
    if (file->descriptor >= 0) {
        char link[sizeof "/proc/self/fd/-2147483648"];
        snprintf(link, sizeof link, "/proc/self/fd/%d", file->descriptor);
        return linkat(AT_FDCWD, link, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    }
    file->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    struct stat made;
    if (file->descriptor >= 0 && flock(file->descriptor, LOCK_EX) == 0 &&
        fstat(file->descriptor, &made) == 0 && made.st_nlink == 0) {
        close(file->descriptor); /* another writer took it for abandoned before it was locked */
        file->descriptor = -1;
        errno = EEXIST;
    }
    return file->descriptor >= 0;
}

/* The name follows from the destination's, so the next write to it finds what a kill left. */
static Status name_draft(Context *context, OutputFile *file) {
    const PathParts parts = path_parts(file->destination);
    for (int number = 0; number < MAX_DRAFTS; number++) {
        const char *name = arena_format(context->arena, "%s.%.200s.assay-%d.tmp", parts.folder,
                                        parts.name, number);
        TRY(allocated(name));
        remove_if_abandoned(name);
        if (take_name(file, name)) {
            file->draft = name;
            return ASSAY_OK;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    return refuse(context, file->path);
}

/* The draft has no name until it is whole, so a kill leaves nothing. NFS cannot make such a file.
 */
static Status open_draft(Context *context, OutputFile *file) {
    TRY(allocated(file->destination = follow_links(context->arena, file->path)));
    if (access("/proc/self/fd", X_OK) == 0) {
        file->descriptor = open(path_parts(file->destination).folder,
                                O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
    }
    if (file->descriptor < 0) {
        return name_draft(context, file);
    }
    flock(file->descriptor, LOCK_EX);
    return ASSAY_OK;
}

Status output_open(Context *context, const char *path, OutputFile *file) {
    *file = (OutputFile){.path = path, .descriptor = -1};
    TRY(output_check(context, path));
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (output_is_stream(path) && exists && S_ISREG(existing.st_mode)) {
        /* Opened anew it would have an offset of its own, and the stream would write over it. */
        file->descriptor = fcntl(stream_descriptor(path), F_DUPFD_CLOEXEC, 0);
    } else if (output_is_stream(path) || (exists && !S_ISREG(existing.st_mode))) {
        file->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    } else {
        TRY(open_draft(context, file));
    }
    if (file->descriptor < 0) {
        return refuse(context, path);
    }
    if (exists && file->destination != NULL) {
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

static Status commit_draft(Context *context, OutputFile *file) {
    /* Without the sync, a power cut just after the rename could leave an empty file. */
    if (fsync(file->descriptor) != 0 && errno != EINVAL) {
        return refuse(context, file->path);
    }
    TRY(output_check(context, file->path)); /* a store may have been made there meanwhile */
    if (file->draft == NULL) {
        TRY(name_draft(context, file));
    }
    return rename(file->draft, file->destination) == 0 ? ASSAY_OK : refuse(context, file->path);
}

Status output_close(Context *context, OutputFile *file, Status status) {
    if (!file->is_open) {
        return status;
    }
    file->is_open = false;
    status = status == ASSAY_OK ? arena_status(context->arena) : status;
    if (status == ASSAY_OK && file->destination != NULL) {
        status = commit_draft(context, file);
    }
    if (status != ASSAY_OK && file->draft != NULL) {
        unlink(file->draft);
    }
    return close(file->descriptor) != 0 && status == ASSAY_OK ? refuse(context, file->path)
                                                              : status;
}

Status output_write_whole(Context *context, const char *path, const char *bytes, size_t length) {
    OutputFile file;
    TRY(output_open(context, path, &file));
    return output_close(context, &file, output_write(context, &file, bytes, length));
}
