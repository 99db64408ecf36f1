/* Choosing one setting of a grid, from a training set alone. */
#ifndef ASSAY_EXPERIMENT_TUNING_H
#define ASSAY_EXPERIMENT_TUNING_H

#include "experiment/trial.h"

typedef struct TuningOptions {
    const char *inner_plan;
    int selection; /* a Selection */
} TuningOptions;

extern const OptionGroup tuning_options;
extern const char *const selection_names[]; /* by Selection */

/* `outer_plan` may be NULL. `has_times` says that the data sets have a time column. */
MUST_USE Status tuning_open(Context *context, const TuningOptions *options, const Metric *metric,
                            const Spec *outer_plan, bool has_times, Tuning *tuning);

/* For a learner with a grid. It keeps nothing in the arena. */
MUST_USE Status tuning_choose(Context *context, const PreparedLearner *learner, Rows training,
                              Rows validation, size_t replicate, Choice *choice);

/* How one setting did. */
typedef struct Merit {
    double score; /* NaN if undefined */
    double standard_error;
    double size; /* its models' parameters, summed over the splits */
} Merit;

/* Of the mean of a score for each split. For folds, s / sqrt(k) (Breiman et al. 1984), which
 * repeats do not shrink. For repeated single splits, the corrected one (Nadeau and Bengio 2003). */
double standard_error_over(const double *scores, const Resampling *resampling);

/* The simplest setting whose score is within `slack` of the best; SIZE_MAX if none has a score. */
size_t tuning_select(const SpecGrid *grid, const Merit *merits, bool lower_is_better, double slack);

#endif
