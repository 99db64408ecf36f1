/* Other tools' names for metrics. */
#ifndef ASSAY_METRIC_ALIASES_H
#define ASSAY_METRIC_ALIASES_H

#include "metric/metric.h"

/* The type that has this name, here or in another tool; else NULL. */
const MetricType *metric_type_named(const Catalog *catalog, const char *name);

/* scikit-learn's scorers turn a loss into a gain, as neg_log_loss does. `*negated` is such a type,
 * or NULL if `loss` is none that can be turned. */
MUST_USE Status metric_type_negated(Arena *arena, const MetricType *loss,
                                    const MetricType **negated);

#endif
