/* Reading the results that a user brings, whether predictions or scores, from any number of files.
 */
#ifndef ASSAY_READ_RESULTS_H
#define ASSAY_READ_RESULTS_H

#include "data/predictions.h"
#include "read/read.h"
#include "read/scores/options.h"

typedef struct PredictionOptions {
    const char *actual;
    TextList predicted; /* each column is a model */
    TextList score;
    const char *positive;
    bool probability;
    double threshold;
    const char *id;
    const char *fold;
    const char *weight;
    int problem; /* a Problem, or -1 to decide from the columns */
    const char *cost_matrix;
    const char *dataset; /* the only one to read, of scores too */

    /* Set by the command, not by a flag. */
    const char *by;          /* the column of subgroups, or NULL */
    int implied_problem;     /* the Problem that the metrics asked for imply, or -1 */
    bool needs_pairing;      /* models are cut down to the rows that all have */
    bool allows_other_folds; /* but those with other numbers of folds are kept apart */
    bool keeps_repeats;      /* repeats that all test the same ids stay splits, not pooled */
    bool defers_classes;     /* classes that follow from a threshold are not stored */
    bool one_against_rest;   /* --positive, and so a score, may be for one of many classes */
} PredictionOptions;

extern const OptionGroup prediction_options;

/* --model, --repeat, --cluster and --test-fraction, in `scores`, serve predictions too. */
typedef struct ResultsOptions {
    ReadOptions reading;
    PredictionOptions predictions;
    ScoresOptions scores;
} ResultsOptions;

/* A classifier known only by its rates: a row of `model,fpr,tpr`. */
typedef struct GivenPoint {
    const char *model;
    double false_positive_rate;
    double true_positive_rate;
    double threshold; /* NaN if the file has none */
} GivenPoint;

/* The results that a model should have and lacks. */
typedef struct Missing {
    const char *model;
    const char *unit; /* what is counted, in the singular */
    size_t absent;    /* of tasks that it may never have been given */
    size_t lost;      /* of tasks that it was given */
    size_t expected;  /* those two, and what it has */
} Missing;

typedef struct MissingList {
    Missing *items;
    size_t count;
    size_t capacity;
} MissingList;

MUST_USE static inline Status missing_add(Arena *arena, MissingList *list, Missing missing) {
    RESERVE(arena, list->items, list->capacity, list->count + 1);
    list->items[list->count++] = missing;
    return ASSAY_OK;
}

/* One Predictions or Scores for each data set or task. Without `needs_pairing`, models that were
 * tested on different rows get Predictions of their own. Scores from several files are joined by
 * the names of their tasks, with gaps where a model has none. */
typedef struct Results {
    Predictions *predictions;
    size_t prediction_count;
    Scores *scores;
    size_t score_count;
    const Scores *overall; /* the items of several tasks, pooled; NULL for a single task */
    GivenPoint *points;
    size_t point_count;
    MissingList missing; /* for each data set and model, what the predictions leave out */
} Results;

/* Reads each file or folder once, decides what it holds, and says how it was read. */
MUST_USE Status read_results(Context *context, const Input *inputs, size_t input_count,
                             const ResultsOptions *options, Results *results);

#endif
