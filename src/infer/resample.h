/* The nonparametric bootstrap (Efron 1979) of any statistic that can be recounted. */
#ifndef ASSAY_INFER_RESAMPLE_H
#define ASSAY_INFER_RESAMPLE_H

#include "base/bootstrap.h"
#include "base/buckets.h"
#include "infer/statistic.h"

enum { DEFAULT_RESAMPLES = 2000 };

/* Draws whole clusters where there are any, and otherwise units. None of weight 0 is drawn. */
typedef struct Resampler {
    const Statistic *statistic;
    const SamplingDesign *design;
    const int32_t *copies; /* those of the statistic's SharedResamples, or NULL */
    Buckets groups;        /* the clusters that have weight, or else the classes, or else all */
    size_t unit_count;     /* of units or clusters */
} Resampler;

/* `within_classes`, each class of a metric's rows keeps its size, unless there are clusters. */
MUST_USE Status resampler_open(Arena *arena, const Statistic *statistic,
                               const SamplingDesign *design, bool within_classes,
                               Resampler *resampler);

/* Fills `replicates`, [value][resample], with what the statistic's recount gives. O(resamples n).
 */
MUST_USE Status resampler_run(Context *context, const Resampler *resampler, const char *purpose,
                              size_t resamples, double *replicates);

/* The successes in `trials`, in constant expected time. */
int32_t random_binomial(Random *random, int32_t trials, double chance);

/* Efron's (1987) two constants. With both 0, BCa is the percentile method. */
typedef struct Bca {
    double bias;
    double acceleration;
} Bca;

/* The replicates' quantile at Phi(b + (b + z) / (1 - a (b + z))), for the normal deviate z. Where
 * the divisor is not above 0, it is their least or greatest. */
double bca_quantile(const double *sorted, size_t count, Bca bca, double z);

#endif
