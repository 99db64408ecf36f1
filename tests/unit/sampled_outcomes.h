/* Seeded predictions that every metric applies to, once `actual.kind` is set. */
#ifndef ASSAY_TESTS_SAMPLED_OUTCOMES_H
#define ASSAY_TESTS_SAMPLED_OUTCOMES_H

#include "metric/metric.h"

/* For two or three classes. Of two, class 1 is positive. */
ModelPredictions sample_outcomes(Context *context, size_t count, size_t class_count,
                                 uint64_t replicate);

/* The catalog's metrics, with their default settings. */
const Metric *metric_at(size_t index);
const Metric *metric_named(const char *name);

#endif
