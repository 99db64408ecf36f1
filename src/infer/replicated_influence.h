/* Influence values for a metric that has no formula for them, on rows in time order. */
#ifndef ASSAY_INFER_REPLICATED_INFLUENCE_H
#define ASSAY_INFER_REPLICATED_INFLUENCE_H

#include "infer/statistic.h"

/* Only their sums over times and over clusters have a meaning, which is all that the long-run
 * variance takes. The design must have periods. Up to 512 recounts, or 1,024 with clusters. */
MUST_USE Status replicated_influence(Context *context, const Statistic *metric,
                                     const SamplingDesign *design, MeanSample *sample);

#endif
