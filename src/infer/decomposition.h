/* Splitting a learner's loss into noise, bias and variance, from what models trained on different
 * training sets (runs) predict for the same test points. */
#ifndef ASSAY_INFER_DECOMPOSITION_H
#define ASSAY_INFER_DECOMPOSITION_H

#include "data/dataset.h"

/* The predictions for point p are those from starts[p] up to starts[p + 1]. */
typedef struct RunPredictions {
    size_t point_count;
    size_t run_count;
    const size_t *starts;
    const int32_t *runs;       /* by prediction */
    const double *predictions; /* values, or the indices of classes */

    /* By point. Where the truth is known, `actual.values` are the true means, and `probabilities`
     * stand in for `actual.classes`. */
    Target actual;
    bool knows_truth;
    const double *probabilities;
    double noise_variance;

    const double *weights;   /* by point; may be NULL */
    const int32_t *clusters; /* by point; NULL where points are independent */
    size_t cluster_count;
} RunPredictions;

/* LOSS = NOISE + BIAS + VARIANCE, and likewise with the corrected two. For 0-1 loss these are
 * Kohavi and Wolpert's, and also LOSS = WEIGHTED_NOISE + MAIN_BIAS + NET_VARIANCE, Domingos's. */
typedef enum Part {
    PART_LOSS,
    PART_NOISE,
    PART_BIAS, /* squared */
    PART_VARIANCE,
    PART_CORRECTED_BIAS, /* unbiased however few the runs, and so it can be negative */
    PART_CORRECTED_VARIANCE,
    PART_BAYES_ERROR,
    PART_WEIGHTED_NOISE,
    PART_MAIN_BIAS,
    PART_NET_VARIANCE, /* the next less the one after */
    PART_UNBIASED_VARIANCE,
    PART_BIASED_VARIANCE,
    PART_COUNT
} Part;

typedef struct Decomposition {
    Estimate parts[PART_COUNT];
    size_t point_count; /* those with two predictions or more; the others are not used */
} Decomposition;

/* Each part is a weighted mean over points. Its interval, which is assay's own, adds the variance
 * over points to the jackknife's over blocks of runs. Some point of weight above 0 must have two
 * predictions. O(blocks x predictions). */
MUST_USE Status decompose(Context *context, const RunPredictions *predicted,
                          Decomposition *decomposition);

#endif
