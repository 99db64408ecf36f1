/* A summary: one fitted model, in words and in figures. */
#ifndef ASSAY_COMMANDS_MODEL_SUMMARY_H
#define ASSAY_COMMANDS_MODEL_SUMMARY_H

#include "experiment/tuning.h"

/* A weighted mean and the sum of squares about it. */
typedef struct Spread {
    double weight;
    double mean;
    double squares;
} Spread;

/* A leaf or a rule, and the training rows that it decides. A row's outcome is its target or, with
 * classes, 1 if it has the predicted class and else 0. */
typedef struct Segment {
    size_t place; /* among the description's branches or rules */
    double prediction;
    Spread decided;
    Spread overall; /* the same outcome over all training rows */
} Segment;

typedef struct ModelSummary {
    const char *name; /* the learner's spec */
    const Dataset *dataset;
    Rows training;
    double weight; /* of the training rows */
    Fitted fitted;
    const char *chosen; /* the setting that tuning chose, or NULL */
    Complexity complexity;
    Description description;
    int32_t *parents; /* by branch; the root's is no branch */
    bool *has_gaps;   /* by feature: some row lacks it */
    Segment *segments;
    size_t segment_count;
    const char *text; /* lines that are safe for a terminal */
} ModelSummary;

/* Refuses a learner whose models cannot be seen. */
MUST_USE Status model_summary_check(Context *context, const Spec *learner);

MUST_USE Status model_summary_make(Context *context, const PreparedLearner *learner, Rows training,
                                   Rows validation, ModelSummary *summary);

/* segments.c: sets `weight`, `parents` and the segments. */
MUST_USE Status model_summary_find_segments(Context *context, ModelSummary *summary);

/* Undefined ones are NaN. For regression, `precision` is the mean target. */
typedef struct RuleMeasures {
    double coverage;
    double precision;
    double laplace;
    double m_estimate;
    double lift;
    double weighted_relative_accuracy;
    double correlation;
} RuleMeasures;

RuleMeasures segment_measures(const Segment *segment, size_t class_count, double prior_rows);

/* wording.c: sets `has_gaps` and `text`. */
MUST_USE Status model_summary_write(Context *context, ModelSummary *summary);

/* All that a row must meet to reach the segment, bar failing the earlier rules. */
MUST_USE Status segment_conditions(Arena *arena, const ModelSummary *summary,
                                   const Segment *segment, const char **text);

/* A name from the data, with its control characters spelt out. */
void buffer_add_safe(Buffer *buffer, const char *name);

static inline bool model_summary_has_classes(const ModelSummary *summary) {
    return summary->dataset->target.problem == PROBLEM_CLASSIFICATION;
}

#endif
