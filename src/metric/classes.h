/* For a metric that is a ratio of one class's counts, such as recall. RATIO_METRIC gives it all
 * that follows: means over classes, influence values, its interval and its no-information value. */
#ifndef ASSAY_METRIC_CLASSES_H
#define ASSAY_METRIC_CLASSES_H

#include "metric/confusion.h"

Status margins_statistics(Context *context, const StatisticsRequest *request,
                          const void **statistics);
Status margins_value(Context *context, const MetricInput *input, Measurement *found);
Status margins_influence(Context *context, const MetricInput *input, MeanSample *sample);
Status margins_row_effects(Context *context, const MetricInput *input, const double *sizes,
                           RowEffects *effects);
Status margins_no_information(Context *context, const MetricInput *input, double *value);

/* Of always predicting the majority class. */
double margins_baseline(const Metric *metric, const Baseline *baseline);

/* The `formula` that makes those functions the plain kappa's. */
enum { FORMULA_KAPPA = RATE_COUNT };

/* Turns margins into shares, in place, and those into what the functions above read. */
MUST_USE Status margins_as_statistics(Arena *arena, const ModelPredictions *predictions,
                                      Confusion of, const void **statistics);
const Confusion *margins_shares(const MetricInput *input);

/* The metric on these margins, which are shares, and its slope in each. O(classes). */
double margins_slopes(const ModelPredictions *predictions, const Metric *metric, Confusion shares,
                      ClassCounts *slopes);

/* Gives `sample` the delta method's influence values: for a row, the sum of the slopes in the
 * margins that it adds to. O(1) a row. */
MUST_USE Status margins_sample(Arena *arena, const ModelPredictions *predictions,
                               const ClassCounts *slopes, MeanSample *sample);

/* Gives such a sample its `counts`, if the statistics hold the whole table. O(classes^2). */
MUST_USE Status margins_count_values(Arena *arena, const MetricInput *input, MeanSample *sample);

bool metric_is_class_ratio(const Metric *metric);

/* Whether a mistake costs more the further apart its two classes are, as in a weighted kappa. */
bool metric_orders_classes(const Metric *metric);

/* What one class adds to the sum of such a metric's mean over classes, and to its divisor. */
Ratio class_mean_term(const Metric *metric, ClassCounts counts);

/* Members of a MetricType. */
#define OF_MARGINS                                                       \
    .value = margins_value, .sufficient_statistics = margins_statistics, \
    .influence = margins_influence, .row_effects = margins_row_effects,  \
    .no_information = margins_no_information
#define RATIO_METRIC(ratio, how)                                                   \
    OF_MARGINS, .scale.is_fraction = true, .scale.maximum = 1, .averaging = (how), \
                .details = (ratio)

#endif
