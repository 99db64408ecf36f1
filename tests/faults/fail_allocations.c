/* Runs each job over and over, refusing one allocation each time. A job must then give its usual
 * output, or say that memory ran out; and leak nothing. Prints a line for each that does not.
 *
 *     fail_allocations new|every JOBS
 *
 * JOBS has a job on each line, with tabs between its words. "new" refuses only allocations whose
 * call stack has a run of three calls that no earlier one had. */
#include "job.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 64, MAX_FRAMES = 48, MAX_ALLOCATIONS = 1 << 20, CHAIN_BITS = 24 };
enum { CHAIN_LENGTH = 3, OWN_FRAMES = 3, PATIENCE_SECONDS = 60 };

/* Shared with the child that does the refusing, so as to outlive its crash. */
typedef struct Sweep {
    size_t refused; /* which allocation */
    size_t runs;
    size_t faults;
    int frame_count;
    void *frames[MAX_FRAMES];
} Sweep;

static Sweep *sweep;
static FILE *findings;
static atomic_size_t allocations;
static bool is_chosen[MAX_ALLOCATIONS];
static atomic_bool is_seen[1U << CHAIN_BITS];

static bool choose_every(void) {
    is_chosen[allocations++ % MAX_ALLOCATIONS] = true;
    return false;
}

static bool choose_new(void) {
    void *frames[MAX_FRAMES];
    const int count = backtrace(frames, MAX_FRAMES);
    bool is_new = false;
    for (int first = 0; first + CHAIN_LENGTH <= count; first++) {
        uint64_t chain = 0;
        for (int i = first; i < first + CHAIN_LENGTH; i++) {
            chain = (chain + (uintptr_t)frames[i] - (uintptr_t)choose_new) * 0x9E3779B97F4A7C15U;
        }
        is_new |= !atomic_exchange(&is_seen[chain >> (64U - CHAIN_BITS)], true);
    }
    is_chosen[allocations++ % MAX_ALLOCATIONS] = is_new;
    return false;
}

/* These crash on a refusal, or take it for bad input, so assay asks for room before it calls them.
 */
static bool is_beyond_help(const Dl_info *caller, bool is_nearest) {
    const char *function = caller->dli_sname != NULL ? caller->dli_sname : "";
    /* libxml2 calls back into assay, whose own allocations are still refused. */
    return (is_nearest && strstr(caller->dli_fname, "libxml2") != NULL) ||
           strncmp(function, "Arrow", 5) == 0 || strncmp(function, "carquet_", 8) == 0 ||
           strstr(caller->dli_fname, "libuchardet") != NULL ||
           strstr(caller->dli_fname, "libarchive") != NULL || strcmp(function, "iconv_open") == 0 ||
           (strncmp(function, "fts", 3) == 0 && strstr(function, "_open") != NULL);
}

static bool refuse_one(void) {
    if (allocations++ != sweep->refused) {
        return false;
    }
    sweep->frame_count = backtrace(sweep->frames, MAX_FRAMES);
    for (int i = 0; i < sweep->frame_count; i++) {
        Dl_info caller;
        if (dladdr(sweep->frames[i], &caller) != 0 &&
            is_beyond_help(&caller, i <= OWN_FRAMES + 1)) {
            return false;
        }
    }
    return true;
}

/* The places are for addr2line. */
static void report(char **words, const char *fault, const char *complaint) {
    sweep->faults++;
    while (*++words != NULL) {
        fprintf(findings, "%s ", *words);
    }
    fprintf(findings, "| %s | %.*s | at", fault, (int)strcspn(complaint, "\n"), complaint);
    for (int i = OWN_FRAMES; i < sweep->frame_count; i++) {
        Dl_info caller;
        if (dladdr(sweep->frames[i], &caller) != 0) {
            const char *name = strrchr(caller.dli_fname, '/');
            fprintf(findings, " %s+%#tx", name == NULL ? caller.dli_fname : name + 1,
                    (char *)sweep->frames[i] - (char *)caller.dli_fbase - 1);
        }
    }
    fputs("\n", findings);
    fflush(findings);
}

static Outcome run_counted(char **words, Refuser refuser) {
    allocations = 0;
    return job_run(words, refuser);
}

static bool names_the_cause(const char *complaint) {
    return strstr(complaint, "out of memory") != NULL ||
           strstr(complaint, "Cannot allocate memory") != NULL ||
           strstr(complaint, "cannot start a thread") != NULL;
}

static void try_refusal(char **words, const Outcome *usual) {
    alarm(PATIENCE_SECONDS);
    sweep->runs++;
    const Outcome outcome = run_counted(words, refuse_one);
    const bool is_usual = outcome.status == usual->status && outcome.digest == usual->digest &&
                          strcmp(outcome.complaint, usual->complaint) == 0;
    if (!is_usual && (outcome.status != 1 || !names_the_cause(outcome.complaint))) {
        report(words, outcome.status == 0 ? "wrong result" : "wrong error", outcome.complaint);
    } else if (outcome.left_temporary_file) {
        report(words, "temporary file", "");
    } else if (outcome.leaked && run_counted(words, refuse_one).leaked) { /* once may be a cache */
        report(words, "leak", "");
    }
}

/* Goes on from `sweep->refused` in a child, and returns its status. */
static int sweep_in_child(char **words, const Outcome *usual, size_t count) {
    const pid_t child = fork();
    if (child == 0) {
        for (; sweep->refused < count; sweep->refused++) {
            if (is_chosen[sweep->refused]) {
                try_refusal(words, usual);
            }
        }
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static size_t sweep_job(char **words, Refuser choose) {
    sweep->frame_count = 0;
    const Outcome usual = run_counted(words, NULL); /* also fills the libraries' caches */
    const Outcome again = run_counted(words, choose);
    const size_t count = allocations;
    if (usual.status != 0 || again.digest != usual.digest || count > MAX_ALLOCATIONS) {
        report(words, "the job itself fails, varies or is too long", usual.complaint);
        return 0;
    }
    for (sweep->refused = 0; sweep_in_child(words, &usual, count) != 0; sweep->refused++) {
        report(words, "crash", "");
        run_counted(words, NULL); /* clears the folder */
    }
    return count;
}

int main(int count, char **arguments) {
    FILE *jobs = count == 3 ? fopen(arguments[2], "re") : NULL;
    sweep = mmap(NULL, sizeof *sweep, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    findings = fdopen(dup(STDOUT_FILENO), "w");
    if (jobs == NULL || sweep == MAP_FAILED || findings == NULL) {
        fputs("Usage: fail_allocations new|every JOBS\n", stderr);
        exit(2);
    }
    jobs_prepare();
    backtrace(sweep->frames, 1); /* its first call loads a library */
    size_t total = 0;
    for (char line[4096]; fgets(line, sizeof line, jobs) != NULL;) {
        char *words[MAX_WORDS] = {arguments[0]};
        char *rest = NULL;
        for (size_t i = 1; i + 1 < MAX_WORDS && words[i - 1] != NULL; i++) {
            words[i] = strtok_r(i == 1 ? line : NULL, "\t\n", &rest);
        }
        total += sweep_job(words, strcmp(arguments[1], "every") == 0 ? choose_every : choose_new);
    }
    fprintf(findings, "refused %zu of %zu allocations\n", sweep->runs, total);
    fclose(findings);
    _exit(sweep->faults > 0); /* LeakSanitizer would take the loader's memory for this program's */
}
