/* The default interval for rows that come in clusters, which is called "cr2". */
#ifndef ASSAY_INFER_INTERVAL_CLUSTERS_H
#define ASSAY_INFER_INTERVAL_CLUSTERS_H

#include "infer/interval/classes.h"
#include "infer/interval/cluster_variance.h"

/* `is_proportion` says that every value is 0 or 1. */
MUST_USE Status cluster_mean_interval(Context *context, const MeanSample *sample, Scale scale,
                                      bool is_proportion, Estimate *estimate);

/* Whether a count for each class in each cluster is small enough to keep. */
bool cluster_rates_are_affordable(const ModelPredictions *predictions);

/* Each class's rates. `margins` are those of all the rows. */
MUST_USE Status cluster_rates(Context *context, const ModelPredictions *predictions,
                              const Confusion *margins, ClassEstimates *classes);

#endif
