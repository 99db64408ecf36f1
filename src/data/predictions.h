/* Predictions: what each model said of each test row, beside the truth. */
#ifndef ASSAY_DATA_PREDICTIONS_H
#define ASSAY_DATA_PREDICTIONS_H

#include "data/dataset.h"
#include "data/scores.h"

/* One model's outputs by row. What it does not give is NULL, and nothing is missing. */
typedef struct ModelOutputs {
    const char *name;
    const double *values;        /* regression; for censored times, higher means earlier */
    const int32_t *classes;      /* the predicted class, label set or ranking */
    const double *probabilities; /* class_count for each row */
    const double *scores;        /* two classes: higher means more likely positive */
    const double *quantiles;     /* one for each of the target's levels, for each row */
    const Rankings *rankings;    /* its own, into which `classes` are indices */
    double threshold;            /* if `has_threshold`: the least score that predicts positive */
    bool has_threshold;          /* in place of `classes`, where the reader was asked to defer */
    bool decision_is_assumed;    /* nobody chose the classes: they are the likeliest or cheapest */
    bool scores_are_probabilities;
    bool optimistic;  /* it has seen the rows that it is tested on */
    bool is_baseline; /* it ignores the features, so its score is that of chance */

    /* In place of `probabilities`, where the reader was allowed to keep a caller's floats. */
    const float *float_probabilities;
    const ColumnSummary *summary; /* of `values`; may be NULL */
} ModelOutputs;

static inline bool has_class_probabilities(const ModelOutputs *model) {
    return model->probabilities != NULL || model->float_probabilities != NULL;
}

/* All models are on the same rows. */
typedef struct Predictions {
    const char *name; /* of the data set or file */
    size_t row_count;
    Target actual;
    const double *weights;  /* may be NULL */
    const Column *clusters; /* nominal: rows that are not independent; may be NULL */
    const int32_t *periods; /* by row, the rank of its time; may be NULL */
    size_t period_count;
    size_t model_count;
    const ModelOutputs *models;

    const Column *ids;             /* the rows' names, or NULL; a selection of rows has none */
    const Column *subgroups;       /* nominal: what --by names; may be NULL */
    const struct Bins *covariates; /* what --slices may search; a selection of rows has none */
    size_t covariate_count;
    const int32_t *items;   /* by row, codes from 0, where an item has several rows; else NULL */
    size_t item_count;      /* distinct items; 0 if `items` is NULL */
    const int32_t *splits;  /* by row, from 0, where rows come from several splits; else NULL */
    Resampling resampling;  /* of those splits */
    bool splits_stay_apart; /* even if each tests a single row or cluster, they are not pooled */
    const struct Predictions *population; /* the rows that were split, with no model; may be NULL */

    /* Numeric: what it costs to get each negative row wrong, and each positive one. Either may be
     * NULL, and a selection of rows has none. */
    const Column *error_costs[2];

    /* Each row or cluster was predicted by a model of all the rest; `splits` is then NULL. */
    bool leaves_one_out;
    const struct Predictions *refits; /* the same models' by k-fold refits; may be NULL */
} Predictions;

/* The predicted class: the most probable, and of equals the first. */
int32_t most_probable_class(const double *probabilities, size_t class_count);

/* Makes `chosen` the predicted class whatever its probability, as a tuned threshold may, by
 * negating the probabilities that would beat it. model_take_outputs gives them their sign back. */
void impose_class(double *probabilities, size_t class_count, size_t chosen);

/* A learner without probabilities gives NaN for every class but the predicted one, which has 1. Of
 * two classes it may have this instead, which also holds the margin in that class's favour. */
double margin_as_output(double margin);

/* Fills in all that follows from a learner's outputs, target_width() for each of `count` rows. The
 * model borrows them. */
MUST_USE Status model_take_outputs(Arena *arena, const Target *target, const double *outputs,
                                   size_t count, ModelOutputs *model);

/* The given rows, in the given order. Clusters and items keep dense codes. */
MUST_USE Status predictions_select(Context *context, const Predictions *predictions,
                                   const int32_t *rows, size_t count, Predictions *selected);

#endif
