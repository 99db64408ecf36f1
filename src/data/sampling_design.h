/* SamplingDesign: how the units of a sample, rows or tasks, were drawn. It decides which intervals
 * and tests are valid. All zeros is a simple random sample. */
#ifndef ASSAY_DATA_SAMPLING_DESIGN_H
#define ASSAY_DATA_SAMPLING_DESIGN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What inference must know of a series of splits of one data set, which run repeat by repeat. */
typedef struct Resampling {
    size_t split_count;
    size_t folds;         /* splits in each repeat; 1 for repeated holdouts and the bootstrap */
    double test_ratio;    /* mean distinct test rows over mean distinct training rows */
    size_t tested_rows;   /* distinct rows tested in any split; 0 if unknown */
    size_t tested_groups; /* about how many groups those rows come in; 0 without groups */
    const struct Refits *refits; /* NULL unless a run made them */
} Resampling;

/* The arrays are by unit, and NULL where they do not apply. Codes run from 0. */
typedef struct SamplingDesign {
    const double *weights;   /* sampling weights, of which only the ratios matter */
    const int32_t *clusters; /* units of one cluster are drawn together */
    size_t cluster_count;
    const int32_t *strata; /* fixed parts of the population, each sampled on its own */
    size_t stratum_count;
    const int32_t *periods;       /* the rank of its time; units near in time may correlate */
    size_t period_count;          /* some may have no unit */
    const Resampling *resampling; /* the units are overlapping splits of one data set */
} SamplingDesign;

/* In these two, a unit that is in no cluster is one of its own. */
static inline size_t design_cluster_count(const SamplingDesign *design, size_t unit_count) {
    return design->clusters != NULL ? design->cluster_count : unit_count;
}

static inline size_t design_cluster_of(const SamplingDesign *design, size_t unit) {
    return design->clusters != NULL ? (size_t)design->clusters[unit] : unit;
}

#endif
