/* Reading the header of an SQLite file, without harm to the locks on it. */
#include "io/input_file.h"

#include <errno.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
