/* Opening a user's file to read it. Closing any descriptor of a file drops all of the process's
 * POSIX locks on it, those of other threads' SQLite connections too. So only SQLite opens a
 * database, even to look at its first bytes, and everything else is opened here. */
#ifndef ASSAY_IO_INPUT_FILE_H
#define ASSAY_IO_INPUT_FILE_H

#include "base/context.h"

typedef struct DatabaseHeader {
    bool is_database; /* false too for a file that is absent, empty or unreadable */
    int64_t application_id;
    int64_t user_version;
} DatabaseHeader;

/* It takes no lock and replays no journal, so another program's database is left as it is. */
MUST_USE Status database_header(const char *path, DatabaseHeader *header);

/* Refuses a database, and a file that the request is to write. "-" is standard input. The caller
 * closes `*descriptor`, which does not block. */
MUST_USE Status input_open(Context *context, const char *path, int *descriptor);

/* What messages call the file. */
const char *input_name(const char *path);

/* Fails with the cause in errno. */
MUST_USE Status input_refuse(Context *context, const char *path);

#endif
