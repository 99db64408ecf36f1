/* The intervals' descriptors, and the steps that they share. */
#ifndef ASSAY_INFER_INTERVAL_INTERVALS_H
#define ASSAY_INFER_INTERVAL_INTERVALS_H

#include "infer/interval.h"

#define INTERVAL(id) extern const Method id##_interval;
#include "infer/interval/catalog.def"
#undef INTERVAL

/* These are had only as defaults. */
extern const Method conservative_t_interval;
extern const Method guarded_t_interval;
extern const Method log_t_interval;
extern const Method wilson_or_exact_interval;

/* Summarises the statistic, and gives the result its value and its method's name. Where there is no
 * standard error, or a mean's is 0, that settles the estimate; otherwise it `needs_bounds`. */
MUST_USE Status begin_interval(Context *context, const Statistic *statistic,
                               const SamplingDesign *design, VarianceEstimator estimator,
                               SampleSummary *summary, Inference *result);

static inline bool needs_bounds(const Inference *result) {
    return result->estimate.reason == NULL && __builtin_isnan(result->estimate.low);
}

/* Gives the estimate these bounds, cut to the scale and stretched to hold its value. */
void set_bounds(double low, double high, Scale scale, Inference *result);

/* The value +- t(df) se by stepped_interval. An inflated metric's are plain, and its lower end is
 * further down by what noise may have added. */
void set_stepped_bounds(const Statistic *statistic, SampleSummary summary, double level,
                        Inference *result);

Misfit applies_to_auc(const Method *method, const Statistic *statistic,
                      const SamplingDesign *design);

/* n values may well lack one whose chance is under 1 - ((1 - level) / 2)^(1/n), or about 3.7 / n.
 * So each end of a mean's interval is moved at least that share of the way to a known extreme. */
void allow_for_unseen(const Statistic *mean, double count, double level, Inference *result);

/* How far below its value, and above, the interval of a metric of predicted classes reaches. */
MUST_USE Status table_margins(Context *context, const Statistic *statistic, SampleSummary summary,
                              RowEffects *margins);

#endif
