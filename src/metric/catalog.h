/* The catalog of metrics, and the ways to pick from it. Metrics are made in the context's arena. */
#ifndef ASSAY_METRIC_CATALOG_H
#define ASSAY_METRIC_CATALOG_H

#include "metric/metric.h"

extern const Catalog metric_catalog; /* of MetricTypes */

/* ndcg@10 stands for ndcg:k=10, and likewise map@, mrr@, precision@ or P@, and recall@ or R@. Any
 * other text is returned as it is. */
const char *metric_spec(Arena *arena, const char *text);

/* One spec: "auc", "fbeta:beta=2". */
MUST_USE Status metric_parse(Context *context, const char *text, const Metric **metric);

/* What --metric was given, split at commas. A piece of the form KEY=VALUE goes on with the spec
 * before it. Repeats are dropped, and metrics of different kinds of target are refused. `own` holds
 * the caller's metrics, which are known by name. */
MUST_USE Status metrics_parse(Context *context, const TextList *pieces, MetricList own,
                              MetricList *metrics);

/* Some names mean another formula for label sets or quantiles. Replaces such a metric. */
MUST_USE Status metric_on_target(Context *context, const Target *target, const Metric **metric);

/* NULL if absent. */
const Metric *metrics_find(MetricList metrics, const char *name);

/* The names of the most telling metrics, the best first. It ends with NULL. */
extern const char *const preferred_metrics[];

/* The first of those that applies to every model, and rests on no threshold that was assumed. */
MUST_USE Status metric_default(Context *context, const Predictions *sets, size_t set_count,
                               const Metric **metric);

/* All that apply and are listed unasked: the most preferred, then the catalog's order. */
MUST_USE Status metrics_applicable(Context *context, const ModelPredictions *predictions,
                                   MetricList *metrics);

/* What is measured on each split of a scalar target if nothing is asked for. */
MUST_USE Status metrics_for_trials(Context *context, const Target *target, MetricList *metrics);

#endif
