/* A trial, to and from a store's tables. */
#ifndef ASSAY_STORE_TRIALS_H
#define ASSAY_STORE_TRIALS_H

#include "store/blocks.h"

enum { STORED_SIZE_COUNT = 6 };

/* The fields of these are the columns of the same names in schema.c. */
typedef struct TrialKey {
    int64_t entrant;
    bool is_training; /* its kind */
    int64_t split;
} TrialKey;

typedef struct StoredSplit {
    int64_t dataset;
    size_t repeat;
    size_t fold;
    size_t training_count;
    size_t test_count;
    const char *training; /* NULL if the store has this split already */
    const char *validation;
    const char *test;
} StoredSplit;

typedef struct StoredTrial {
    TrialKey key;
    double seconds;
    int64_t choice; /* or STORE_NULL */
    double choice_score;
    double sizes[STORED_SIZE_COUNT]; /* from nodes to parameters */
    Note *notes;
    size_t note_count;

    /* Only for writing. */
    StoredSplit split;
    TextList blocks;
} StoredTrial;

/* Within a transaction. Of two runs that both did a trial, the first to get here is kept. */
MUST_USE Status stored_trial_insert(Context *context, Store *store, int64_t run,
                                    const StoredTrial *trial);

/* Where a trial's predictions are to be read to, as in blocks_read. */
typedef struct RecalledTrial {
    size_t count;
    size_t class_count;
    int32_t *rows;
    double *outputs;
    bool is_found;
    StoredTrial trial; /* its notes are in the context's arena */
} RecalledTrial;

MUST_USE Status stored_trial_find(Context *context, Store *store, TrialKey key,
                                  RecalledTrial *found);

/* From a query's first two columns, the code and the text. A store holds no marks, so a note made
 * in training names an option only as its last word, which is marked again here. */
MUST_USE Status stored_note_read(Arena *arena, sqlite3_stmt *query, Note *note);

#endif
