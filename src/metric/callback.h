/* A metric that the caller of the library gives as a function. */
#ifndef ASSAY_METRIC_CALLBACK_H
#define ASSAY_METRIC_CALLBACK_H

#include "assay/metric.h"
#include "metric/metric.h"

/* Checks the definition, and copies it to the context's arena. */
MUST_USE Status metric_from_callback(Context *context, const assay_metric_definition *definition,
                                     const Metric **metric);

#endif
