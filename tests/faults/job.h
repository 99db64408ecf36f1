/* One job, run within this process: a command line, or the word "library" for the calls that the
 * command never makes. It writes files only in the folder "out". */
#ifndef ASSAY_TESTS_JOB_H
#define ASSAY_TESTS_JOB_H

#include <stdbool.h>
#include <stdint.h>

#include "heap.h"

typedef struct Outcome {
    int status;
    uint64_t digest; /* of standard output and the files written */
    bool left_temporary_file;
    bool leaked; /* memory or a file descriptor */
    char complaint[400];
} Outcome;

/* Takes over the standard streams. */
void jobs_prepare(void);

/* `words` are as main's. The folder is left empty. */
Outcome job_run(char **words, Refuser refuser);

/* The command's main, renamed by the build; and its like for "library". */
int command_main(int count, char **words);
int library_main(void);

#endif
