/* Opening a store, and running SQL on it. One thread at a time may use a Store. */
#ifndef ASSAY_STORE_STORE_H
#define ASSAY_STORE_STORE_H

#include <sqlite3.h>

#include "base/context.h"
#include "store/schema.h"

enum { MAX_STORE_STATEMENTS = 48 };

typedef enum StoreAccess {
    STORE_READ, /* sees one state of the file until it is closed, and holds writers off so long */
    STORE_WRITE /* creates the file, or brings an older one up to date */
} StoreAccess;

/* Views and triggers are switched off, since a file could hide endless work in them. */
typedef struct Store {
    const char *path;
    sqlite3 *database;
    Context *context; /* of the call in progress, which a wait for another process polls */
    const char *statement_texts[MAX_STORE_STATEMENTS];
    sqlite3_stmt *statements[MAX_STORE_STATEMENTS];
    size_t statement_count;
} Store;

/* Refuses a foreign or newer file without touching it. `store` must not move while it is open.
 * Close it even if opening fails; closing undoes a transaction that was not committed. */
MUST_USE Status store_open(Context *context, const char *path, StoreAccess access, Store *store);
void store_close(Store *store);

/* Readies one statement, and binds a value for each letter of `types`: i for int64_t, z for size_t,
 * d for double (NaN is NULL), t for text (borrowed; may be NULL), n for an int64_t that is NULL if
 * it is STORE_NULL. `sql` is static: the statement is kept, and its next use starts it again. */
#define STORE_NULL INT64_MIN
MUST_USE Status store_query(Context *context, Store *store, sqlite3_stmt **query, const char *sql,
                            const char *types, ...);

/* Steps to the next row. A query that is left before its end holds a lock until store_commit. */
MUST_USE Status store_next(Context *context, Store *store, sqlite3_stmt *query, bool *has_row);

/* The same as a loop's condition. It is false at the end, and on a failure, which `*status` keeps.
 */
bool store_has_next(Context *context, Store *store, sqlite3_stmt *query, Status *status);

/* Binds values by `types` to a statement that gives no rows, and runs it. */
MUST_USE Status store_execute(Context *context, Store *store, const char *sql, const char *types,
                              ...);

/* A transaction that writes. It waits for other processes until it is cancelled. */
MUST_USE Status store_begin(Context *context, Store *store);
MUST_USE Status store_commit(Context *context, Store *store);

/* Of the current row. NULL is "" and NaN. The text lasts until the next step. */
const char *store_text(sqlite3_stmt *query, int column);
double store_number(sqlite3_stmt *query, int column);

/* Fails for a store whose contents make no sense. `what` is a phrase: "a trial lacks its split". */
MUST_USE Status store_damaged(Context *context, const Store *store, const char *what);

#endif
