/* Opening files to read, without harm to any store among them. */
#include "io/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "io/file_ledger.h"

const char *input_name(const char *path) {
    return text_equal(path, "-") ? "standard input" : path;
}

Status input_refuse(Context *context, const char *path) {
    if (errno == ENOENT) {
        error_set(context->error, ASSAY_BAD_INPUT,
                  "%s: no such file; check the name and the folder", path);
        context->error->cause = ASSAY_CAUSE_NO_SUCH_FILE;
        return ASSAY_BAD_INPUT;
    }
    return BAD_INPUT(context, "%s: cannot be read: %s", input_name(path), strerror(errno));
}

Status input_open(Context *context, const char *path, int *descriptor) {
    TRY(ledger_add_input(context, path));
    const bool is_standard = text_equal(path, "-");
    struct stat facts;
    if ((is_standard ? fstat(STDIN_FILENO, &facts) : stat(path, &facts)) != 0) {
        return input_refuse(context, path);
    }
    DatabaseHeader header;
    TRY(database_header(is_standard ? "/dev/stdin" : path, &header));
    if (header.is_database) {
        return BAD_INPUT(context,
                         "%s: is an SQLite database, not text; a store is read by its own name, by "
                         "score, compare, ceiling, roc, power or report",
                         input_name(path));
    }
    /* An empty file may be a store that another thread has locked, and is about to fill. Without
     * O_NONBLOCK, opening a named pipe waits for its writer and cannot be stopped. */
    const bool is_empty = S_ISREG(facts.st_mode) && facts.st_size == 0;
    *descriptor = is_standard
                      ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(is_empty ? "/dev/null" : path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return *descriptor < 0 ? input_refuse(context, path) : ASSAY_OK;
}
