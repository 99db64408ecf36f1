/* Opening a store. It has a rollback journal, not a write-ahead log, so that it is one file that
 * can be copied whenever no commit is in progress, and needs no shared memory. */
#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "io/input_file.h"
#include "store/fingerprint.h"

enum { BUSY_MILLISECONDS = 3 };

Status store_damaged(Context *context, const Store *store, const char *what) {
    return BAD_INPUT(context, "the store %s is damaged (%s); use a copy of it, or a new store",
                     store->path, what);
}

static Status check(Context *context, const Store *store, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) {
        return ASSAY_OK;
    }
    const int system_error = sqlite3_system_errno(store->database);
    const char *reason = sqlite3_errmsg(store->database);
    switch (code) {
    case SQLITE_NOMEM:
        return ASSAY_OUT_OF_MEMORY;
    case SQLITE_BUSY:
        TRY(progress_poll(context));
        return BAD_INPUT(context, "the store %s is locked by another program; try again",
                         store->path);
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return FAIL(context, ASSAY_SYSTEM_ERROR,
                    "cannot use the store %s: %s; make room or mend the disk, and give the same "
                    "command again",
                    store->path,
                    code == SQLITE_FULL || system_error == 0 ? reason : strerror(system_error));
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
        return FAIL(context, ASSAY_SYSTEM_ERROR,
                    "cannot write the store %s: %s; check that its folder exists, and that you may "
                    "write to both",
                    store->path, reason);
    default:
        return store_damaged(context, store, reason);
    }
}

static Status prepare(Context *context, Store *store, const char *sql, sqlite3_stmt **query) {
    store->context = context;
    size_t slot = 0;
    while (slot < store->statement_count && store->statement_texts[slot] != sql) {
        slot++;
    }
    if (slot == MAX_STORE_STATEMENTS) {
        return ASSAY_OUT_OF_MEMORY;
    }
    if (slot == store->statement_count) {
        TRY(check(context, store,
                  sqlite3_prepare_v2(store->database, sql, -1, &store->statements[slot], NULL)));
        store->statement_texts[store->statement_count++] = sql;
    }
    *query = store->statements[slot];
    sqlite3_reset(*query);
    return ASSAY_OK;
}

static int bind_value(sqlite3_stmt *query, int place, char type, va_list *values) {
    if (type == 't') {
        return sqlite3_bind_text(query, place, va_arg(*values, const char *), -1, SQLITE_STATIC);
    }
    if (type == 'd') {
        return sqlite3_bind_double(query, place, va_arg(*values, double));
    }
    const int64_t value = type == 'z' ? (int64_t)va_arg(*values, size_t) : va_arg(*values, int64_t);
    return type == 'n' && value == STORE_NULL ? sqlite3_bind_null(query, place)
                                              : sqlite3_bind_int64(query, place, value);
}

static Status prepare_and_bind(Context *context, Store *store, sqlite3_stmt **query,
                               const char *sql, const char *types, va_list *values) {
    TRY(prepare(context, store, sql, query));
    for (int i = 0; types[i] != '\0'; i++) {
        TRY(check(context, store, bind_value(*query, i + 1, types[i], values)));
    }
    return ASSAY_OK;
}

Status store_query(Context *context, Store *store, sqlite3_stmt **query, const char *sql,
                   const char *types, ...) {
    va_list values;
    va_start(values, types);
    const Status status = prepare_and_bind(context, store, query, sql, types, &values);
    va_end(values);
    return status;
}

Status store_next(Context *context, Store *store, sqlite3_stmt *query, bool *has_row) {
    store->context = context;
    const int code = sqlite3_step(query);
    *has_row = code == SQLITE_ROW;
    return check(context, store, code);
}

bool store_has_next(Context *context, Store *store, sqlite3_stmt *query, Status *status) {
    bool has_row = false;
    *status = store_next(context, store, query, &has_row);
    return has_row;
}

Status store_execute(Context *context, Store *store, const char *sql, const char *types, ...) {
    sqlite3_stmt *query = NULL;
    va_list values;
    va_start(values, types);
    const Status status = prepare_and_bind(context, store, &query, sql, types, &values);
    va_end(values);
    TRY(status);
    return check(context, store, sqlite3_step(query));
}

static Status run_script(Context *context, Store *store, const char *sql) {
    store->context = context;
    return check(context, store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

Status store_begin(Context *context, Store *store) {
    return run_script(context, store, "BEGIN IMMEDIATE");
}

Status store_commit(Context *context, Store *store) {
    for (size_t i = 0; i < store->statement_count; i++) {
        sqlite3_reset(store->statements[i]);
    }
    return run_script(context, store, "COMMIT");
}

const char *store_text(sqlite3_stmt *query, int column) {
    const unsigned char *text = sqlite3_column_text(query, column);
    return text == NULL ? "" : (const char *)text;
}

double store_number(sqlite3_stmt *query, int column) {
    return sqlite3_column_type(query, column) == SQLITE_NULL ? NAN
                                                             : sqlite3_column_double(query, column);
}

static Status check_identity(Context *context, const char *path, int64_t application,
                             int64_t version) {
    if (application != STORE_APPLICATION_ID || version < 1) {
        return BAD_INPUT(context,
                         "%s is not an assay store, and was left as it is; name a file that "
                         "⟦`assay run --store`⟧ made, or is to make",
                         path);
    }
    if (version > STORE_VERSION) {
        return BAD_INPUT(context,
                         "%s is a store of version %lld, newer than the version %d that this assay "
                         "knows, and was left as it is; upgrade assay",
                         path, (long long)version, STORE_VERSION);
    }
    return ASSAY_OK;
}

/* Before any query, which would replay a foreign file's journal or leave files beside it. */
static Status check_header(Context *context, const char *path, StoreAccess access) {
    struct stat facts;
    if (stat(path, &facts) != 0 || faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) != 0) {
        return errno == ENOENT && access == STORE_WRITE
                   ? ASSAY_OK
                   : FAIL(context, ASSAY_SYSTEM_ERROR, "cannot open the store %s: %s", path,
                          strerror(errno));
    }
    if (S_ISREG(facts.st_mode) && facts.st_size == 0) {
        return ASSAY_OK;
    }
    DatabaseHeader header;
    TRY(database_header(path, &header));
    return check_identity(context, path, header.is_database ? header.application_id : 0,
                          header.user_version);
}

static int wait_for_lock(void *store, int attempts) {
    (void)attempts;
    sqlite3_sleep(BUSY_MILLISECONDS);
    return progress_poll(((Store *)store)->context) == ASSAY_OK;
}

/* A reader too asks to write, where it may, to undo a commit that a crash cut short. */
static Status connect_to(Context *context, Store *store, const char *file, int flags) {
    TRY(check(context, store,
              sqlite3_open_v2(file, &store->database,
                              flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL)));
    sqlite3_busy_handler(store->database, wait_for_lock, store);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    return ASSAY_OK;
}

static Status read_version(Context *context, Store *store, int64_t *version) {
    sqlite3_stmt *query = NULL;
    bool has_row = false;
    TRY(store_query(context, store, &query,
                    "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                    "FROM pragma_application_id, pragma_user_version",
                    ""));
    TRY(store_next(context, store, query, &has_row));
    const int64_t application = sqlite3_column_int64(query, 0);
    *version = sqlite3_column_int64(query, 1);
    const bool is_empty = application == 0 && *version == 0 && sqlite3_column_int(query, 2) == 0;
    sqlite3_reset(query);
    return is_empty ? ASSAY_OK : check_identity(context, store->path, application, *version);
}

static void sql_sha256(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const unsigned char *text = sqlite3_value_text(values[0]);
    if (text == NULL) {
        sqlite3_result_error_nomem(call);
    } else {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        sqlite3_result_text(call, text_fingerprint((const char *)text).text, -1, SQLITE_TRANSIENT);
    }
}

static Status migrate(Context *context, Store *store) {
    int64_t version = 0;
    TRY(check(context, store,
              sqlite3_create_function(store->database, "sha256", 1, SQLITE_UTF8, NULL, sql_sha256,
                                      NULL, NULL)));
    TRY(store_begin(context, store));
    TRY(read_version(context, store, &version));
    for (; version < STORE_VERSION; version++) {
        for (const char *const *sql = store_migrations[version]; *sql != NULL; sql++) {
            TRY(run_script(context, store, *sql));
        }
        const char *stamp =
            arena_format(context->arena, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                         STORE_APPLICATION_ID, (int)version + 1);
        TRY(allocated(stamp));
        TRY(run_script(context, store, stamp));
    }
    return store_commit(context, store);
}

/* Version 1 held external learners' commands, which the file's free space must not keep either. */
static Status bring_up_to_date(Context *context, Store *store) {
    int64_t version = 0;
    bool has_commands = false;
    TRY(read_version(context, store, &version));
    if (version == 1) {
        sqlite3_stmt *query = NULL;
        TRY(store_query(context, store, &query,
                        "SELECT 1 FROM entrant WHERE instr(definition, ':command=')", ""));
        TRY(store_next(context, store, query, &has_commands));
        sqlite3_reset(query);
    }
    TRY(has_commands ? run_script(context, store, "PRAGMA secure_delete = ON; VACUUM") : ASSAY_OK);
    return migrate(context, store);
}

static Status copy_to_temporary(Context *context, Store *original, Store *copy) {
    TRY(connect_to(context, copy, "", SQLITE_OPEN_CREATE));
    sqlite3_backup *backup =
        sqlite3_backup_init(copy->database, "main", original->database, "main");
    TRY(allocated(backup));
    sqlite3_backup_step(backup, -1);
    return check(context, copy, sqlite3_backup_finish(backup));
}

/* Reading changes no file, so an older store is migrated in a temporary copy. */
static Status begin_reading(Context *context, Store *store) {
    int64_t version = 0;
    TRY(run_script(context, store, "PRAGMA query_only = 1; BEGIN"));
    TRY(read_version(context, store, &version));
    if (version == STORE_VERSION) {
        return ASSAY_OK;
    }
    Store original = *store;
    *store = (Store){.path = original.path, .context = context};
    const Status status = copy_to_temporary(context, &original, store);
    store_close(&original);
    TRY(status);
    return migrate(context, store);
}

Status store_open(Context *context, const char *path, StoreAccess access, Store *store) {
    *store = (Store){.path = path, .context = context};
    if (text_equal(path, "-") || path[0] == '\0') {
        return BAD_USAGE(context, "a store must be a file; give its name");
    }
    TRY(check_header(context, path, access));
    /* So that SQLite takes no name, such as :memory:, for anything but a file's. */
    const char *file = arena_format(context->arena, "%s%s", path[0] == '/' ? "" : "./", path);
    TRY(allocated(file));
    TRY(connect_to(context, store, file, access == STORE_WRITE ? SQLITE_OPEN_CREATE : 0));
    return access == STORE_WRITE ? bring_up_to_date(context, store) : begin_reading(context, store);
}

void store_close(Store *store) {
    for (size_t i = 0; i < store->statement_count; i++) {
        sqlite3_finalize(store->statements[i]);
    }
    sqlite3_close(store->database);
    *store = (Store){.path = store->path};
}
