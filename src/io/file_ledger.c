/* Comparing a request's files by identity. */
#include "io/file_ledger.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/output_file.h"

/* A file's inode or, if it does not exist yet, its folder's inode and its name there. */
typedef struct FileIdentity {
    struct stat facts;
    const char *new_name;
} FileIdentity;

struct FileUse {
    const char *option; /* NULL for an input */
    const char *path;   /* of an input, with links followed */
    FileIdentity identity;
    FileUse *next;
};

/* False for what cannot be overwritten: a pipe, a device, or a file in no folder. */
static bool identify(const char *path, FileIdentity *identity) {
    *identity = (FileIdentity){.new_name = ""};
    struct stat *facts = &identity->facts;
    if (text_equal(path, "-")) {
        return fstat(STDIN_FILENO, facts) == 0 && S_ISREG(facts->st_mode);
    }
    if (stat(path, facts) == 0) {
        return S_ISREG(facts->st_mode);
    }
    const PathParts parts = path_parts(path);
    identity->new_name = parts.name;
    return stat(parts.folder, facts) == 0;
}

static bool is_same_file(const FileIdentity *a, const FileIdentity *b) {
    return a->facts.st_dev == b->facts.st_dev && a->facts.st_ino == b->facts.st_ino &&
           text_equal(a->new_name, b->new_name);
}

static const FileUse *find(const FileUse *uses, const FileIdentity *identity) {
    while (uses != NULL && !is_same_file(&uses->identity, identity)) {
        uses = uses->next;
    }
    return uses;
}

static Status remember(Arena *arena, FileUse use, FileUse **uses) {
    FileUse *kept = NULL;
    NEW(arena, kept, 1);
    char real[PATH_MAX];
    const bool is_resolved = use.option == NULL && realpath(use.path, real) != NULL;
    TRY(allocated(use.path = arena_copy(arena, is_resolved ? real : use.path)));
    TRY(allocated(use.identity.new_name = arena_copy(arena, use.identity.new_name)));
    use.next = *uses;
    *kept = use;
    *uses = kept;
    return ASSAY_OK;
}

Status ledger_add_output(Context *context, const char *option, const char *path) {
    TRY(output_check(context, path));
    FileLedger *ledger = context->files;
    FileUse use = {.option = option, .path = path};
    if (!identify(path, &use.identity)) {
        return ASSAY_OK;
    }
    const FileUse *other = find(ledger->outputs, &use.identity);
    if (other != NULL && !(output_is_stream(path) && output_is_stream(other->path))) {
        return BAD_USAGE(context, "%s would overwrite '%s', which %s writes; give them a file each",
                         option, output_is_stream(path) ? other->path : path, other->option);
    }
    TRY(allocated(use.option = arena_copy(&ledger->arena, option)));
    return remember(&ledger->arena, use, &ledger->outputs);
}

static Status add_input(Context *context, const char *path, bool may_be_added_to) {
    FileLedger *ledger = context->files;
    FileUse use = {.path = path};
    if (ledger == NULL || !identify(path, &use.identity)) {
        return ASSAY_OK;
    }
    const FileUse *output = find(ledger->outputs, &use.identity);
    if (output != NULL && !(may_be_added_to && output_is_stream(output->path))) {
        return BAD_USAGE(context,
                         "%s would overwrite '%s', which the command also reads; name another file",
                         output->option, text_equal(path, "-") ? output->path : path);
    }
    pthread_mutex_lock(&ledger->lock);
    const Status status = remember(&ledger->arena, use, &ledger->inputs);
    pthread_mutex_unlock(&ledger->lock);
    return status;
}

Status ledger_add_input(Context *context, const char *path) {
    return add_input(context, path, false);
}

Status ledger_add_mention(Context *context, const char *path) {
    return add_input(context, path, true);
}

Status ledger_finish(FileLedger *ledger) {
    for (const FileUse *output = ledger->outputs; output != NULL; output = output->next) {
        FileUse now = {.path = output->path};
        if (identify(now.path, &now.identity) && !is_same_file(&now.identity, &output->identity)) {
            TRY(remember(&ledger->arena, now, &ledger->inputs));
        }
    }
    return ASSAY_OK;
}

/* Under another name, only its size and time tell a file from a later one with the same inode. */
static bool is_unchanged(const FileIdentity *then, const FileIdentity *now) {
    return is_same_file(then, now) && then->facts.st_size == now->facts.st_size &&
           memcmp(&then->facts.st_mtim, &now->facts.st_mtim, sizeof now->facts.st_mtim) == 0;
}

Status ledger_check_late_output(Context *context, const FileLedger *ledger, const char *path) {
    FileIdentity now;
    char real[PATH_MAX];
    const FileUse *input =
        identify(path, &now) && realpath(path, real) != NULL ? ledger->inputs : NULL;
    while (input != NULL && !text_equal(input->path, real) &&
           !is_unchanged(&input->identity, &now)) {
        input = input->next;
    }
    if (input == NULL) {
        return ASSAY_OK;
    }
    return BAD_USAGE(context,
                     "saving would overwrite '%s', which this result's command read or wrote; name "
                     "another file",
                     path);
}
