/* Deciding what each column of a table is to Scores. */
#ifndef ASSAY_READ_SCORES_ROLES_H
#define ASSAY_READ_SCORES_ROLES_H

#include "data/scores.h"
#include "read/read.h"

typedef enum RowMeaning {
    ROWS_GUESS = -1,
    ROWS_ITEMS,
    ROWS_FOLDS,
    ROWS_DATASETS,
    ROWS_MODELS
} RowMeaning;

typedef struct ScoresOptions {
    const char *model; /* these four name the columns of a long table */
    const char *item;
    const char *value;
    const char *repeat;
    RowMeaning rows;
    const char *cluster;
    bool lower_is_better;
    bool higher_is_better;
    double minimum;
    double maximum;
    double chance;
    double test_fraction;

    /* Set by the command, not by a flag; either may be NULL. */
    const char *metric; /* -m, which picks the scores' column if --value does not */
    bool (*find_scale)(const char *name, Scale *scale); /* if `name` is a metric's */
} ScoresOptions;

extern const OptionGroup scores_options;

/* How scores_from_table wants the columns of a table with this header. */
MUST_USE Status scores_choose_uses(Context *context, const Table *header,
                                   const ScoresOptions *options, ColumnUse *uses);

/* For a table that has been read already. */
MUST_USE Status scores_from_table(Context *context, const Table *table,
                                  const ScoresOptions *options, Scores *scores);

/* Reads a wide or long table of scores, and says how it was read. */
MUST_USE Status read_scores(Context *context, Input input, const ReadOptions *reading,
                            const ScoresOptions *options, Scores *scores);

#endif
