/* Reading the logs of lm-evaluation-harness, Inspect and SWE-bench. They are gathered first, since
 * naming their models and checking that their items pair takes all of them. */
#ifndef ASSAY_FORMATS_LOGS_LOGS_H
#define ASSAY_FORMATS_LOGS_LOGS_H

#include "data/aggregate.h"
#include "data/results.h"
#include "formats/read.h"

/* Each text may be NULL. */
typedef struct LogOptions {
    const char *value;   /* a metric, a scorer, or a key of a score */
    const char *cluster; /* a field of an item's document or metadata */
    const char *items;   /* for a list of resolved ids: the total, or a file of all ids */
    bool is_unpaired;    /* so it is no error if runs number their items differently */
} LogOptions;

typedef struct Log Log;

/* Start with (Logs){.options = options}. */
typedef struct Logs {
    LogOptions options;
    Log **items;
    size_t count;
    size_t capacity;
} Logs;

/* As read_table, except that a log, or a folder with logs anywhere below it, is added to `logs` and
 * leaves `table` without rows. The chooser is then not called. */
MUST_USE Status read_table_or_logs(Context *context, Input input, const ReadOptions *options,
                                   const ColumnChooser *chooser, Logs *logs, Table *table);

/* One row for each item and repeat, blank if it has no score. Its columns are `task`, `model`,
 * `item` and `repeat`, which are nominal, `value`, and with a cluster option, `cluster`. Different
 * tasks may use the same name for different items. */
typedef struct LogTable {
    Table table;
    const BenchmarkStatement *benchmarks; /* each level of `task`, and any that have no rows */
    size_t benchmark_count;
    MissingList unscored_tasks; /* the runs of tasks that no log scores, which have no rows */
} LogTable;

/* There must be a log. Says how each was read. */
MUST_USE Status logs_join(Context *context, const Logs *logs, LogTable *joined);

/* For --all-items where no input is a list of resolved ids. */
MUST_USE Status refuse_all_items(Context *context);

#endif
