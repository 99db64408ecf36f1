/* What the metrics of the order of scores share. */
#ifndef ASSAY_METRIC_RANKED_H
#define ASSAY_METRIC_RANKED_H

#include "metric/metric.h"

/* The sufficient statistics of two classes' scores: a Ranking. O(n log n), and O(n) in a recount,
 * which keeps the order and may leave rows of weight 0 in it. */
MUST_USE Status ranking_statistics(Context *context, const StatisticsRequest *request,
                                   const void **statistics);

#endif
