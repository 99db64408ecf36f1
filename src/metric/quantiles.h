/* Metrics of predicted quantiles. */
#ifndef ASSAY_METRIC_QUANTILES_H
#define ASSAY_METRIC_QUANTILES_H

#include "metric/metric.h"

/* Where models predict quantiles, `pinball` reads those and not the point forecast. Replaces that
 * metric, and leaves any other. */
MUST_USE Status metric_on_quantiles(Context *context, const QuantileLevels *levels,
                                    const Metric **metric);

#endif
