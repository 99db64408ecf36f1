/* Test rows boiled down to weights by group, class and candidate point, so that the cost of
 * repeating a choice does not grow with the rows. All models share the groups, which keeps them
 * paired. */
#ifndef ASSAY_INFER_OPERATING_POINT_TALLY_H
#define ASSAY_INFER_OPERATING_POINT_TALLY_H

#include "infer/operating_point.h"

/* The rows of one group and class that a candidate is the first to flag. */
typedef struct TallyEntry {
    double weight;
    uint32_t cell; /* twice the candidate's index, plus 1 for positives */
} TallyEntry;

typedef struct ModelTally {
    TallyEntry *entries;
    size_t *starts; /* by group, and one more */
} ModelTally;

typedef struct ChoiceTally {
    const Choice *choice;
    const TestRows *rows;
    const struct ChoiceTally *costed; /* the same groups of the choice's costed rows, or NULL */
    size_t group_count;
    ClassWeights *totals; /* by group */
    ModelTally *models;   /* for those that have rows */
    size_t most_cells;    /* of any model */
} ChoiceTally;

/* A group is a unit, or where those are many, a random set of them. */
MUST_USE Status choice_tally_build(Context *context, const Choice *choice, ChoiceTally *tally);

typedef struct Pick {
    int32_t model;
    size_t candidate; /* unused for a trivial classifier or a given point */
    Rates rates;
} Pick;

/* Repeats the choice as if each group occurred counts[group] times. `own` gets the best that the
 * model chosen on all rows can do, and `cells` is scratch, twice `most_cells` long. False if a
 * class is absent. */
bool choice_tally_pick(const ChoiceTally *tally, const int32_t *counts, double *cells, Pick *best,
                       Pick *own);

/* What a pick predicts positive in one group. */
ClassWeights choice_tally_flagged(const ChoiceTally *tally, Pick pick, size_t group);

/* The thresholds that give a pick's point run from just above `low` to `high`. */
void threshold_range(const PointList *candidates, Pick pick, double *low, double *high);

/* Stretches the interval over all thresholds of the chosen model that may be its best. */
MUST_USE Status widen_threshold(Context *context, const Choice *choice, Estimate *threshold);

/* How far resamples' choices are from the one made, on all the rows: root mean squares. */
typedef struct ChoiceSpread {
    double cost;
    double fpr;
    double tpr;
    double precision;
    double flagged;
} ChoiceSpread;

/* Fills in the cross-fitted part. Each class is in two groups or more. */
MUST_USE Status cross_fit_choice(Context *context, const ChoiceTally *tally, ChoiceSpread spread,
                                 Stability *stability);

#endif
