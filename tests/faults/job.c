/* Running a job, and looking over what it left. */
#include "job.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WATCHED_DESCRIPTORS = 24 };

void jobs_prepare(void) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        const int file = memfd_create("stream", 0);
        fcntl(file, F_SETFL, O_APPEND);
        dup2(file, stream);
        close(file);
    }
}

/* FNV-1a. */
static uint64_t digest_of(int file) {
    uint64_t digest = 0xCBF29CE484222325U;
    unsigned char bytes[4096];
    ssize_t count = 0;
    for (off_t offset = 0; (count = pread(file, bytes, sizeof bytes, offset)) > 0;
         offset += count) {
        for (ssize_t i = 0; i < count; i++) {
            digest = (digest ^ bytes[i]) * 0x100000001B3U;
        }
    }
    return digest;
}

/* A store holds the time of day, so its bytes are left out. */
static void collect_files(Outcome *outcome) {
    DIR *folder = opendir("out");
    const struct dirent *entry = NULL;
    while (folder != NULL && (entry = readdir(folder)) != NULL) {
        const int file = openat(dirfd(folder), entry->d_name, O_RDONLY);
        if (unlinkat(dirfd(folder), entry->d_name, 0) == 0) {
            outcome->digest += strstr(entry->d_name, ".db") == NULL ? digest_of(file) : 0;
            outcome->left_temporary_file |= strstr(entry->d_name, ".tmp") != NULL;
        }
        close(file);
    }
    if (folder != NULL) {
        closedir(folder);
    }
}

static int open_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < WATCHED_DESCRIPTORS; descriptor++) {
        count += fcntl(descriptor, F_GETFD) >= 0;
    }
    return count;
}

Outcome job_run(char **words, Refuser refuser) {
    Outcome outcome = {0};
    if (ftruncate(STDOUT_FILENO, 0) != 0 || ftruncate(STDERR_FILENO, 0) != 0) {
        _exit(1);
    }
    const size_t memory = heap_in_use();
    const int descriptors = open_descriptors();
    heap_watch(refuser);
    outcome.status = strcmp(words[1], "library") == 0 ? library_main() : command_main(2, words);
    heap_watch(NULL);
    fflush(stdout);
    outcome.leaked = heap_in_use() > memory || open_descriptors() > descriptors;
    outcome.digest = digest_of(STDOUT_FILENO);
    collect_files(&outcome);
    /* The last of it, since notes may come first. */
    const off_t room = sizeof outcome.complaint - 1;
    const off_t size = lseek(STDERR_FILENO, 0, SEEK_END);
    if (pread(STDERR_FILENO, outcome.complaint, (size_t)room, size > room ? size - room : 0) < 0) {
        _exit(1);
    }
    return outcome;
}
