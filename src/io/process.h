/* Running a shell command in a workspace: a private folder and a process group. Neither they nor
 * any process that the command starts outlives this process, however it ends. */
#ifndef ASSAY_IO_PROCESS_H
#define ASSAY_IO_PROCESS_H

#include <sys/types.h>

#include "base/context.h"

enum { KEPT_ERROR_BYTES = 600 };

typedef struct Workspace {
    const char *folder;
    const char
        *path;   /* leads to the folder, and holds no character that a shell treats specially */
    pid_t guard; /* leads the group, and clears up when `lifeline` is closed */
    int lifeline;
} Workspace;

/* Makes the folder under $TMPDIR. Close it even if opening fails. */
MUST_USE Status workspace_open(Context *context, Workspace *workspace);

/* Kills every process of the group, and removes the folder. */
void workspace_close(Workspace *workspace);

typedef struct Ending {
    bool timed_out;
    int signal;      /* that killed it, or 0 */
    int exit_status; /* 0 if it did not exit */
    size_t error_length;
    char errors[KEPT_ERROR_BYTES]; /* the last bytes of its standard error, with no NUL added */
} Ending;

/* Runs `command` by /bin/sh in the current directory, with no input and its output discarded.
 * `seconds` is NaN for no limit. A command that fails is no failure of this call. */
MUST_USE Status workspace_run(Context *context, const Workspace *workspace, const char *command,
                              double seconds, Ending *ending);

#endif
