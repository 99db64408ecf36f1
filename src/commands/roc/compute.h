/* The classifier and threshold that suit given costs, and how far that choice can be trusted. */
#ifndef ASSAY_COMMANDS_ROC_COMPUTE_H
#define ASSAY_COMMANDS_ROC_COMPUTE_H

#include "data/results.h"
#include "infer/operating_point.h"

/* A number that is not given is NaN. */
typedef struct RocOptions {
    double prevalence;
    double cost_fp;
    double cost_fn;
    double max_fpr;
    double min_recall;
    int64_t resamples;
} RocOptions;

typedef enum PrevalenceSource {
    PREVALENCE_GIVEN,
    PREVALENCE_OF_DATA,
    PREVALENCE_ASSUMED
} PrevalenceSource;

typedef enum Advice {
    ADVICE_USE_BEST,
    ADVICE_STATE_COSTS, /* a threshold is to be chosen, and nothing says what for */
    ADVICE_USE_NONE     /* the best point is not shown to beat doing nothing */
} Advice;

typedef struct RocFindings {
    Advice advice;
    Choice choice;
    Stability stability;
    Mix mix;
    int32_t *order; /* the models, by how good each one's best point is, or without costs by AUC */
    const char *positive; /* NULL for points alone */
    PrevalenceSource prevalence_source;
} RocFindings;

/* `results` holds paired predictions on one data set, given points, or both. Their positive
 * class is set against all others. */
MUST_USE Status roc_compute(Context *context, const Results *results, const RocOptions *options,
                            RocFindings *findings);

const char *roc_model_name(const RocFindings *findings, int32_t model);

/* The share of resamples that chose a model; NaN if there were none. */
double roc_win_share(const RocFindings *findings, int32_t model);

/* That of the rows; for a given point, that at the prevalence in use. NaN if nothing is flagged. */
double roc_precision(const RocFindings *findings, const RocPoint *point);

#endif
