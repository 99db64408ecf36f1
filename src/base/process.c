/* Workspaces, and the commands that run in them. */
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_WAIT_MS = 20, OPEN_FOLDERS = 16, READ_BYTES = 16384, LAST_READS = 64 };

static const char plain_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";

/* Its read returns only when this process dies, since workspace_close kills it first. */
static const char guard_script[] =
    "trap '' HUP INT TERM; read -r line; command -p rm -rf -- \"$1\" \"$2\"; kill -s KILL 0";

static Status refuse_start(Context *context, int cause) {
    return FAIL(context, ASSAY_SYSTEM_ERROR, "cannot run /bin/sh: %s; try fewer --threads",
                strerror(cause));
}

static int connect_stream(posix_spawn_file_actions_t *actions, int descriptor, int stream) {
    return descriptor >= 0
               ? posix_spawn_file_actions_adddup2(actions, descriptor, stream)
               : posix_spawn_file_actions_addopen(actions, stream, "/dev/null", O_RDWR, 0);
}

/* The child must not inherit the signals that its host ignores or blocks. */
static void set_attributes(posix_spawnattr_t *attributes, pid_t group) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setpgroup(attributes, group);
    posix_spawnattr_setflags(attributes, (short)((unsigned)POSIX_SPAWN_SETPGROUP |
                                                 (unsigned)POSIX_SPAWN_SETSIGMASK |
                                                 (unsigned)POSIX_SPAWN_SETSIGDEF));
}

/* Returns 0 or an errno. A negative descriptor is /dev/null, and group 0 is a new one. */
static int spawn_shell(const char *const *words, int input, int errors, pid_t group, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) != 0) {
        return ENOMEM;
    }
    int cause = ENOMEM;
    if (connect_stream(&actions, input, STDIN_FILENO) == 0 &&
        connect_stream(&actions, errors, STDERR_FILENO) == 0 &&
        connect_stream(&actions, -1, STDOUT_FILENO) == 0 &&
        posix_spawnattr_init(&attributes) == 0) {
        set_attributes(&attributes, group);
        cause = posix_spawn(child, "/bin/sh", &actions, &attributes, (char *const *)words, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void kill_and_reap(pid_t target, pid_t child) {
    kill(target, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
}

/* No quoting is right in every place where a command may put a path: in a here-document, in a
 * nested shell, in another language's string. So an awkward path gets a plain link. */
static Status make_folder(Context *context, Workspace *workspace) {
    const char *given = getenv("TMPDIR");
    given = given == NULL || *given == '\0' ? "/tmp" : given;
    char parent[PATH_MAX];
    char *folder = NULL;
    if (realpath(given, parent) != NULL) {
        TRY(allocated(folder = arena_format(context->arena, "%s/assay-XXXXXX", parent)));
    }
    if (folder == NULL || mkdtemp(folder) == NULL) {
        return FAIL(context, ASSAY_SYSTEM_ERROR,
                    "cannot make a folder in '%s': %s; set TMPDIR to one that you can write to",
                    given, strerror(errno));
    }
    workspace->folder = workspace->path = folder;
    if (folder[strspn(folder, plain_characters)] == '\0') {
        return ASSAY_OK;
    }
    const char *link = arena_format(context->arena, "/tmp%s", strrchr(folder, '/'));
    TRY(allocated(link));
    if (symlink(folder, link) != 0) {
        return FAIL(context, ASSAY_SYSTEM_ERROR,
                    "cannot make a link in /tmp to '%s': %s; set TMPDIR to a folder whose path has "
                    "no spaces or marks",
                    given, strerror(errno));
    }
    workspace->path = link;
    return ASSAY_OK;
}

Status workspace_open(Context *context, Workspace *workspace) {
    *workspace = (Workspace){.lifeline = -1};
    TRY(make_folder(context, workspace));
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return refuse_start(context, errno);
    }
    workspace->lifeline = ends[1];
    const char *const words[] = {
        "sh", "-c", guard_script, "assay-guard", workspace->folder, workspace->path, NULL};
    pid_t guard = 0;
    const int cause = spawn_shell(words, ends[0], -1, 0, &guard);
    close(ends[0]);
    if (cause != 0) {
        return refuse_start(context, cause);
    }
    workspace->guard = guard;
    return ASSAY_OK;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void workspace_close(Workspace *workspace) {
    if (workspace->guard > 0) {
        kill_and_reap(-workspace->guard, workspace->guard);
    }
    if (workspace->lifeline >= 0) {
        close(workspace->lifeline);
    }
    if (workspace->path != workspace->folder) {
        unlink(workspace->path);
    }
    /* A process that is dying may yet add a file, so there is a second pass. */
    for (int pass = 0; workspace->folder != NULL && pass < 2; pass++) {
        nftw(workspace->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    }
    *workspace = (Workspace){.lifeline = -1};
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Waits for bytes, and keeps the last. Returns whether any came. A stream that has ended is set to
 * -1, which poll passes over. */
static bool collect_errors(struct pollfd *stream, int wait_ms, Ending *ending) {
    if (poll(stream, 1, wait_ms) <= 0) {
        return false;
    }
    char bytes[KEPT_ERROR_BYTES + READ_BYTES];
    memcpy(bytes, ending->errors, ending->error_length);
    const ssize_t count = read(stream->fd, bytes + ending->error_length, READ_BYTES);
    if (count <= 0) {
        stream->fd = count < 0 && errno == EINTR ? stream->fd : -1;
        return false;
    }
    const size_t total = ending->error_length + (size_t)count;
    ending->error_length = total < KEPT_ERROR_BYTES ? total : KEPT_ERROR_BYTES;
    memcpy(ending->errors, bytes + total - ending->error_length, ending->error_length);
    return true;
}

/* It watches the child and not the stream, which a grandchild may hold open. */
static Status await_child(Context *context, pid_t child, struct pollfd *stream, double seconds,
                          Ending *ending) {
    const double deadline = seconds_now() + seconds;
    for (int quiet_waits = 0;; quiet_waits += stream->fd < 0 && quiet_waits < LONGEST_WAIT_MS) {
        collect_errors(stream, stream->fd < 0 ? quiet_waits : LONGEST_WAIT_MS, ending);
        int state = 0;
        const pid_t ended = waitpid(child, &state, WNOHANG);
        if (ended < 0) {
            return FAIL(context, ASSAY_SYSTEM_ERROR,
                        "cannot learn how a command ended: %s; do not ignore SIGCHLD",
                        strerror(errno));
        }
        if (ended == child) {
            ending->signal = WIFSIGNALED(state) ? WTERMSIG(state) : 0;
            ending->exit_status = WIFEXITED(state) ? WEXITSTATUS(state) : 0;
            return ASSAY_OK;
        }
        const Status status = progress_poll(context);
        ending->timed_out = seconds_now() > deadline;
        if (status != ASSAY_OK || ending->timed_out) {
            kill_and_reap(child, child);
            return status;
        }
    }
}

Status workspace_run(Context *context, const Workspace *workspace, const char *command,
                     double seconds, Ending *ending) {
    *ending = (Ending){0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return refuse_start(context, errno);
    }
    pid_t child = 0;
    const char *const words[] = {"sh", "-c", "--", command, NULL};
    const int cause = spawn_shell(words, -1, ends[1], workspace->guard, &child);
    close(ends[1]);
    struct pollfd stream = {.fd = ends[0], .events = POLLIN};
    const Status status = cause != 0 ? refuse_start(context, cause)
                                     : await_child(context, child, &stream, seconds, ending);
    for (int reads = 0; reads < LAST_READS && collect_errors(&stream, 0, ending); reads++) {
    }
    close(ends[0]);
    return status;
}
