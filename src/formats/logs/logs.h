/* Reading the logs of evaluation harnesses. They are gathered first, since naming their models and
 * checking that their items pair takes all of them. */
#ifndef ASSAY_FORMATS_LOGS_LOGS_H
#define ASSAY_FORMATS_LOGS_LOGS_H

#include "base/dictionary.h"
#include "data/aggregate.h"
#include "data/results.h"
#include "formats/read.h"
#include <pthread.h>

/* Each text may be NULL. */
typedef struct LogOptions {
    const char *value;   /* metrics, scorers, keys of scores or filters, parted by commas */
    const char *cluster; /* a field of an item's document or metadata */
    TextList by;         /* several such */
    const char *price;   /* the measure that says what an answer cost */
    const char *items;   /* for a list of resolved ids: the total, or a file of all ids */
    bool is_unpaired;    /* so it is no error if runs number their items differently */
    bool needs_rivals;   /* one model is not enough */
    bool judges_items;   /* so that their pseudo-values would not do */
    bool keeps_runs;     /* the items' own scores are wanted, whatever a log makes of them */
    bool sets_direction; /* a flag does, whatever the logs say */
    bool (*names_a_loss)(const char *name); /* for a log that states no direction */

    /* Sets `stays` for each model that --only and --exclude keep. NULL without those. */
    Status (*select_models)(void *filter, const char *const *models, size_t count, bool *stays);
    void *filter;
} LogOptions;

typedef struct Log Log;

typedef struct LogList {
    Log **items;
    size_t count;
    size_t capacity;
} LogList;

/* A file in a folder that may be a log, and cannot be read. */
typedef struct DamagedLog {
    const char *path;
    const char *folder; /* absolute */
    const char *message;
} DamagedLog;

/* Start with LOGS_START(arena), and set the options. */
typedef struct Logs {
    LogOptions options;
    LogList list;
    DamagedLog *damaged;
    size_t damaged_count, damaged_capacity;

    bool reads_in_turn; /* a named file was no log, so no more are read ahead */

    /* What the threads that read files share. */
    pthread_mutex_t lock;
    Dictionary texts; /* every name, and every Item that is not among `first_items`, once */
    Dictionary task_names;
    struct KeptItems *first_items; /* by code of task: those of its first log */
    size_t task_capacity;
    Dictionary companion_paths;
    LogList *companions; /* by code of path */
    size_t companion_capacity;
} Logs;

#define LOGS_START(owner)                                                                       \
    {                                                                                           \
        .lock = PTHREAD_MUTEX_INITIALIZER, .texts.arena = (owner), .task_names.arena = (owner), \
        .companion_paths.arena = (owner)                                                        \
    }

/* As read_table, except that a log, or a folder with logs anywhere below it, is added to `logs` and
 * leaves `table` without rows. The chooser is then not called. */
MUST_USE Status read_table_or_logs(Context *context, Input input, const ReadOptions *options,
                                   const ColumnChooser *chooser, Logs *logs, Table *table);

/* Reads at once the leading inputs that are files of logs, and counts them in `taken`. The next is
 * left for read_table_or_logs, which tells of any fault in it. */
MUST_USE Status logs_gather_named(Context *context, const Input *inputs, size_t count,
                                  const ReadOptions *options, Logs *logs, size_t *taken);

/* Missing results that no blank row shows. */
typedef struct Lacking {
    Missing missing;
    const char *names[3]; /* of its task, if that is known, and of its groups; then NULL */
} Lacking;

typedef struct LackingList {
    Lacking *items;
    size_t count;
    size_t capacity;
} LackingList;

/* One row for each item and repeat, blank if it has no score. Its columns are `task`, `model`,
 * `item` and `repeat`, which are nominal, `value`, and where they apply `cluster`, `subgroup` and
 * `price`. Different tasks may use the same name for different items. */
typedef struct LogTable {
    Table table;
    const BenchmarkStatement *benchmarks; /* each level of `task`, and any that have no rows */
    size_t benchmark_count;
    LackingList lacking;
} LogTable;

/* There must be a log. Says how they were read. */
MUST_USE Status logs_join(Context *context, const Logs *logs, LogTable *joined);

/* For --all-items where no input is a list of resolved ids. */
MUST_USE Status refuse_all_items(Context *context);

/* A cell of `subgroup` holds each field of --by in turn; one that the item lacks is empty. */
const char *log_subgroup_add(Arena *arena, const char *subgroup, const char *field);
const char *log_subgroup_field(Arena *arena, const char *subgroup, size_t place);

#endif
