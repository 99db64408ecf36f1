/* Opening files to read, without harm to any store among them. */
#include "io/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "io/file_ledger.h"

enum { HEADER_BYTES = 100, USER_VERSION_AT = 60, APPLICATION_ID_AT = 68 };

static const char MAGIC[] = "SQLite format 3";

static int64_t big_endian_at(const unsigned char *bytes) {
    int64_t value = 0;
    for (size_t i = 0; i < sizeof(uint32_t); i++) {
        value = value * (UINT8_MAX + 1) + bytes[i];
    }
    return value;
}

/* SQLite's file layer puts off closing a descriptor while the process holds a lock on its file. */
static int read_header(sqlite3_vfs *system, const char *name, sqlite3_file *file,
                       unsigned char *bytes) {
    memset(file, 0, (size_t)system->szOsFile);
    int code = system->xOpen(system, name, file, SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_READONLY, NULL);
    if (code == SQLITE_OK) {
        code = file->pMethods->xRead(file, bytes, HEADER_BYTES, 0);
    }
    if (file->pMethods != NULL) {
        file->pMethods->xClose(file);
    }
    return code;
}

Status database_header(const char *path, DatabaseHeader *header) {
    *header = (DatabaseHeader){0};
    struct stat facts;
    char real[PATH_MAX]; /* the file layer follows no link */
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return ASSAY_OK;
    }
    if (realpath(path, real) == NULL) {
        return errno == ENOMEM ? ASSAY_OUT_OF_MEMORY : ASSAY_OK;
    }
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    TRY(allocated(system));
    const char *name = sqlite3_create_filename(real, "", "", 0, NULL);
    sqlite3_file *file = sqlite3_malloc(system->szOsFile);
    unsigned char bytes[HEADER_BYTES] = {0};
    const int code =
        name == NULL || file == NULL ? SQLITE_NOMEM : read_header(system, name, file, bytes);
    sqlite3_free(file);
    sqlite3_free_filename((char *)name);
    *header = (DatabaseHeader){.is_database = memcmp(bytes, MAGIC, sizeof MAGIC) == 0,
                               .application_id = big_endian_at(bytes + APPLICATION_ID_AT),
                               .user_version = big_endian_at(bytes + USER_VERSION_AT)};
    return code == SQLITE_NOMEM ? ASSAY_OUT_OF_MEMORY : ASSAY_OK;
}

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
