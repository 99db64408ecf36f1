/* The flags that say how to read a table of scores. */
#ifndef ASSAY_ROLES_SCORES_OPTIONS_H
#define ASSAY_ROLES_SCORES_OPTIONS_H

#include "base/parameter.h"
#include "roles/name_filter.h"

typedef enum RowMeaning {
    ROWS_GUESS = -1,
    ROWS_ITEMS,
    ROWS_FOLDS,
    ROWS_DATASETS,
    ROWS_MODELS
} RowMeaning;

typedef enum Average { AVERAGE_AS_STATED = -1, AVERAGE_TASKS, AVERAGE_ITEMS } Average;

/* As --repeat: a model's first row for a task is its first repeat, and so on. */
#define REPEAT_IN_ORDER "in-order"

typedef struct ScoresOptions {
    const char *model; /* these four name the columns of a long table */
    const char *item;
    const char *value;
    const char *repeat;
    RowMeaning rows;
    const char *cluster;
    const char *judge;
    const char *items;
    bool lower_is_better;
    bool higher_is_better;
    double minimum;
    double maximum;
    double chance;
    double test_fraction;
    Average average;
    const char *task_weights;
    TextList only;
    TextList exclude;

    /* Set by the command, not by a flag; either may be NULL. */
    const char *metric; /* -m, which picks the scores' column if --value does not */
    bool (*find_scale)(const char *name, Scale *scale); /* if `name` is a metric's */

    const char *time;    /* --time, which serves predictions too */
    const char *price;   /* --price: the column, or the logs' field, that gives a run's cost */
    TextList by;         /* --by: the columns or fields that give an item's subgroup */
    TextList by_names;   /* the same, without what says how to cut them */
    NameFilter *filter;  /* of `only` and `exclude`; may be NULL */
    bool takes_reducers; /* -m may name several, and the command applies them */
    bool keeps_runs;     /* -m asks for a reducer, such as pass@5, in place of a log's own */

    bool repeats_in_order; /* set by read_results, in place of `repeat` */

    bool keeps_items_in_order; /* set by the command: a table's tasks make no suite */
    bool needs_rivals;         /* set by the command: one model alone is of no use */
    bool among_several;        /* set by read_results: other files come with this one */
} ScoresOptions;

extern const OptionGroup scores_options;

#endif
