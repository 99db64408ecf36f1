/* Whether a file can and may be written, found out before the work is done. */
#include "cli.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
