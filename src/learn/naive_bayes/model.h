/* The naive Bayes model, and the steps of a fit that leaving one out repeats. */
#ifndef ASSAY_LEARN_NAIVE_BAYES_MODEL_H
#define ASSAY_LEARN_NAIVE_BAYES_MODEL_H

#include "learn/sparse_moments.h"
#include "learn/training.h"

/* One feature's distribution given the class. Numbers are in standard units, (value - centre) *
 * scale, in which the training values span -1 to 1. */
typedef struct Conditional {
    const Column *feature;
    double *log_chances; /* nominal: [level][class] */
    double centre;
    double scale;
    double *means;      /* numeric: by class, as are the next two */
    double *precisions; /* 1 / (2 variance) */
    double *log_deviations;
} Conditional;

typedef struct NaiveBayes {
    const char *const *class_names;
    size_t class_count;
    double *log_priors;
    Conditional *conditionals; /* leaves out numeric features that are constant in training */
    size_t conditional_count;

    const SparseBlock *block; /* if the features are sparse; else NULL, as are the next two */
    int32_t *by_column;       /* an index into `conditionals`, or MISSING_CODE */
    double *logs_of_zeros;    /* by class: the log-likelihood of a row of zeros */
} NaiveBayes;

#define NO_PLACE SIZE_MAX

typedef struct Workspace {
    const Training *training;
    ClassRows grouped;
    size_t *places;    /* by index among the training rows; NO_PLACE for one without weight */
    double *values;    /* one feature's, by place */
    double *totals;    /* by class, as are the next two */
    double *variances; /* those that the conditional was last given */
    Moments *normals;
} Workspace;

MUST_USE Status bayes_workspace(Context *context, const Training *training, Workspace *space);

/* Fills zeroed `counts`, [level][class], and the workspace's totals. Returns the levels that count.
 */
double bayes_count_levels(const Workspace *space, const Column *feature, double *counts);

/* Laplace's estimate. */
double bayes_log_chance(double count, double total, double levels);

MUST_USE Status bayes_learn_nominal(Arena *arena, const Workspace *space, Conditional *conditional);

/* Learns from every place but `skipped`. If the values do not vary, `means` is left NULL. */
MUST_USE Status bayes_learn_numeric(Arena *arena, const Workspace *space, size_t skipped,
                                    Conditional *conditional);

MUST_USE Status bayes_learn_sparse(Context *context, const Workspace *space, NaiveBayes *bayes);

/* All classes together, by the law of total variance. */
Moments bayes_pool(const Moments *normals, size_t count);

/* Brings the conditional up to date with the workspace's normals. */
void bayes_set_densities(const Workspace *space, const Conditional *conditional);

/* Adds the conditional to `width` logs for each row. */
void bayes_weigh(const Conditional *conditional, size_t width, const int32_t *rows, size_t count,
                 double *logs);

/* Likewise for one number, times `sign`, and for a row of a sparse block. */
void bayes_weigh_value(const Conditional *conditional, size_t width, double number, double sign,
                       double *logs);
void bayes_weigh_sparse(const NaiveBayes *bayes, int32_t row, double *logs);

/* These three are the Learner's. */
Complexity bayes_complexity(const void *model);
MUST_USE Status bayes_describe(Context *context, const void *model, Description *description);
MUST_USE Status bayes_leave_one_out(Context *context, const Training *training, double *outputs,
                                    bool *is_done);

#endif
