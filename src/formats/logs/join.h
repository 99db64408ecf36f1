/* The steps from all the Logs that were read to a LogTable. */
#ifndef ASSAY_FORMATS_LOGS_JOIN_H
#define ASSAY_FORMATS_LOGS_JOIN_H

#include "formats/logs/log.h"

enum { LOG_NAMES_SHOWN = 3 };

/* The logs of one task by one filter. */
typedef struct LogTask {
    const char *name;
    Log **logs; /* those of a model are consecutive */
    size_t count;
    const Log *lead; /* the first that says how the task is scored; NULL if none has a score */
    bool has_totals; /* in place of items */
    BenchmarkStatement statement;
} LogTask;

typedef enum LogColumn {
    LOG_TASK,
    LOG_MODEL,
    LOG_ITEM,
    LOG_REPEAT,
    LOG_CLUSTER,
    LOG_SUBGROUP,
    LOG_KEY_COUNT
} LogColumn;

typedef struct Join {
    Context *context;
    const Logs *logs;
    const LogOptions *options;
    LogList runs;     /* the logs that count */
    LogList all_runs; /* with those of the models that are not selected */
    LogTask *tasks;
    size_t task_count;

    BenchmarkStatement *statements;
    size_t statement_count, statement_capacity;
    LackingList lacking;

    Dictionary levels[LOG_KEY_COUNT];
    int32_t *codes[LOG_KEY_COUNT]; /* NULL for a column that the table lacks */
    double *values;
    double *prices; /* likewise */
    size_t row_count;
} Join;

/* Gives the logs that list only some items the others, as failures. */
MUST_USE Status swebench_complete(Context *context, const Logs *logs);

/* Lists the runs: all logs but those that a later attempt, or their own samples, replace. */
MUST_USE Status join_select_runs(Join *join);

/* Names the runs' tasks and models, so that what should pair does and only repeats merge. */
MUST_USE Status join_name_runs(Join *join);

/* Whether a comparison would have one model; and with `of_named_files`, on one task, from files
 * that were named. */
bool join_lacks_rivals(const Join *join, bool of_named_files);

/* Leaves out the named runs that were only trials of a fuller one. */
MUST_USE Status join_drop_trials(Join *join);

/* Leaves out the models that are not selected, lest their logs decide how the others' are read. */
MUST_USE Status join_select_models(Join *join);

/* Notes what is damaged or unfinished among the named runs, and counts the damage as lacking. */
MUST_USE Status join_note_faults(Join *join);

/* Puts the tasks in their groups, and states those. It may set a task's `has_totals`. */
MUST_USE Status join_form_groups(Join *join);

/* Adds the rows of all tasks that have items, and states those tasks. */
MUST_USE Status join_add_rows(Join *join);

/* States all tasks that have only totals, and says why. */
MUST_USE Status join_add_totals(Join *join);

MUST_USE static inline Status join_state(Join *join, BenchmarkStatement statement) {
    RESERVE(join->context->arena, join->statements, join->statement_capacity,
            join->statement_count + 1);
    join->statements[join->statement_count++] = statement;
    return ASSAY_OK;
}

/* `task` is NULL if it is unknown. */
MUST_USE static inline Status join_lacks(Join *join, const LogTask *task, Missing missing) {
    LackingList *list = &join->lacking;
    RESERVE(join->context->arena, list->items, list->capacity, list->count + 1);
    Lacking *lacking = &list->items[list->count++];
    *lacking = (Lacking){.missing = missing};
    if (task != NULL) {
        const LogGroup *groups = task->logs[0]->groups;
        *lacking =
            (Lacking){missing, {task->name, groups[OUTER_GROUP].name, groups[INNER_GROUP].name}};
    }
    return ASSAY_OK;
}

#endif
