/* What a fitted model is worth on its training rows: its rules one by one, and as a whole.
 * Row weights count as copies. */
#ifndef ASSAY_INFER_MODEL_SUMMARY_H
#define ASSAY_INFER_MODEL_SUMMARY_H

#include "learn/description.h"
#include "plan/rows.h"

/* A weighted mean and the sum of squares about it. */
typedef struct WeightedMoments {
    double weight;
    double mean;
    double squares;
} WeightedMoments;

/* A leaf or a rule, and the training rows that it decides. A row's outcome is its target or, with
 * classes, 1 if it has the predicted class and else 0. */
typedef struct Segment {
    size_t place; /* among the description's branches or rules */
    double prediction;
    WeightedMoments decided;
    WeightedMoments overall; /* the same outcome over all training rows */
} Segment;

typedef struct ModelSummary {
    const char *name; /* the learner's spec */
    const Dataset *dataset;
    Rows training;
    double weight;      /* of the training rows */
    const char *chosen; /* the setting that tuning chose, or NULL */
    Complexity complexity;
    Description description;
    int32_t *parents; /* by branch; the root's is no branch */
    bool *has_gaps;   /* by feature: some row lacks it */
    Segment *segments;
    size_t segment_count;
} ModelSummary;

/* Given the names, data, complexity and description, sets the rest. A row costs a pass down the
 * tree or the rules. */
MUST_USE Status model_summary_complete(Context *context, ModelSummary *summary);

/* Rule quality (Fürnkranz and Flach 2005), for a rule that decides n of N rows with mean outcome p,
 * where all rows have P. Undefined ones are NaN, as when n is 0. O(1). */
typedef struct RuleMeasures {
    double coverage;                   /* n / N */
    double precision;                  /* p; for regression, the mean target */
    double deviation;                  /* of the outcome, with divisor n */
    double laplace;                    /* (n p + 1) / (n + classes) */
    double m_estimate;                 /* (n p + m P) / (n + m) */
    double lift;                       /* p / P */
    double weighted_relative_accuracy; /* coverage (p - P) */
    double correlation; /* Pearson's, of the outcome with being decided by the rule */
} RuleMeasures;

RuleMeasures segment_measures(const Segment *segment, size_t class_count, double prior_rows);

/* The loss for each row in which a model's penalties are most naturally put. */
typedef enum LossUnit { UNIT_ERROR, UNIT_LOG_LOSS, UNIT_MSE } LossUnit;

extern const char *const loss_unit_metrics[]; /* by LossUnit: the metric's name */

typedef struct Criterion {
    double value;       /* NaN where undefined */
    double optimism;    /* in the LossUnit */
    const char *reason; /* why it is undefined */
} Criterion;

typedef struct Criteria {
    LossUnit unit;
    double training_loss; /* in `unit` */
    double log_likelihood;
    double free_parameters; /* the k of AIC and BIC */
    double model_bits;
    double data_bits;
    Criterion aic;
    Criterion bic;
    Criterion mdl;
} Criteria;

/* AIC = 2 k - 2 ln L and BIC = k ln n - 2 ln L, which need a finite likelihood of k parameters; and
 * two-part MDL, the bits of the model plus those of the targets given it, which needs a tree, rules
 * or a formula. `outputs` are the model's on its training rows. It sorts each feature that is
 * tested. */
MUST_USE Status model_summary_criteria(Arena *arena, const ModelSummary *summary,
                                       const double *outputs, Criteria *criteria);

static inline bool model_summary_has_classes(const ModelSummary *summary) {
    return summary->dataset->target.kind == TARGET_CLASSES;
}

#endif
