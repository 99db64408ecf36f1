/* A scorecard: one model's figures on one data set. `score` fills them from files and `run` from
 * its trials; from there on the two share all their code. */
#ifndef ASSAY_COMMANDS_SCORE_SCORECARD_H
#define ASSAY_COMMANDS_SCORE_SCORECARD_H

#include "infer/interval.h"
#include "infer/split_values.h"
#include "metric/baseline.h"
#include "report/report.h"

typedef struct CardEntry {
    const Metric *metric; /* NULL for the mean of scores that were read from a table */
    Scale scale;
    Estimate estimate;
    double training;         /* on the rows that the model was trained on */
    size_t undefined_splits; /* left out of the mean */
    const char *undefined_reason;
} CardEntry;

typedef struct Scorecard {
    const char *dataset;
    const char *model;
    const char *subgroup; /* NULL for all rows */
    size_t count;         /* of distinct items */
    size_t split_count;   /* 0 for one test set */
    const char *basis;    /* ends the answer: "on 300 rows", "by 10-fold cross-validation" */
    bool optimistic;
    bool is_overall; /* of several tasks' items, pooled; such cards come last */
    bool has_training;
    bool training_failed;
    MetricList metrics; /* empty for scores */
    CardEntry *figures;
    size_t figure_count;
    const Target *target;     /* NULL for scores */
    const Baseline *baseline; /* NULL if the model is not to be held against one */
    struct Scorecard *subgroups;
    size_t subgroup_count;
    Value *result; /* its entry of `results`, once reported */
} Scorecard;

typedef struct Scorecards {
    Scorecard *items;
    size_t count;
    size_t capacity;
    bool metrics_were_chosen; /* so text shows them all */
    bool comparison_follows;
    bool are_tasks; /* the data sets are tasks or filters, whose means must not be averaged */
    const char *subgroup_column;
} Scorecards;

/* Gives a card that has its target a figure for each metric. The calls below estimate them, and
 * keep nothing in the arena. */
MUST_USE Status scorecard_open(Arena *arena, MetricList metrics, Scorecard *card);

MUST_USE Status scorecard_on_rows(Context *context, const ModelPredictions *predictions,
                                  const IntervalOptions *options, Scorecard *card);

/* By estimate_over_splits, or corrected_over_splits if that was asked for by name. */
Estimate figure_over_splits(const Context *context, const double *values,
                            const Resampling *resampling, const IntervalOptions *options,
                            Scale scale);

/* The mean over splits. `clusters` may be NULL. */
void scorecard_over_splits(const Context *context, SplitValues splits, Resampling resampling,
                           const Column *clusters, const IntervalOptions *options, Scorecard *card);

/* Refuses a named interval that is for one test set. */
MUST_USE Status check_split_interval(Context *context, const IntervalOptions *options,
                                     const char *splits, const char *cure);

MUST_USE Status note_baselines(Context *context, const Scorecards *cards);

/* Adds `results`, the answer, the tables of metrics, their notes and their methods. There is at
 * least one card, and each has a figure. */
MUST_USE Status report_scorecards(Context *context, const Scorecards *cards, Report *report);

static inline const char *figure_name(const CardEntry *figure) {
    return figure->metric == NULL ? "mean" : figure->metric->name;
}

static inline Style figure_style(const CardEntry *figure) {
    return figure->scale.is_fraction ? STYLE_PERCENT : STYLE_PLAIN;
}

/* NULL if the card lacks that metric. */
const CardEntry *scorecard_find(const Scorecard *card, const char *name);

#endif
