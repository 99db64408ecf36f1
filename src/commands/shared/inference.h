/* Intervals and tests as a user asks for them: by name, with a refusal where the name does not fit,
 * and with notes on what infer/ finds doubtful. */
#ifndef ASSAY_COMMANDS_SHARED_INFERENCE_H
#define ASSAY_COMMANDS_SHARED_INFERENCE_H

#include "infer/test.h"

typedef struct IntervalOptions {
    const char *method; /* NULL for the defaults */
    int64_t resamples;  /* below 1 for the method's default */

    /* Set by a caller that has one open on the same rows and metrics; else NULL. */
    const MetricEvaluator *evaluator;
} IntervalOptions;

extern const OptionGroup interval_options;

/* For a request in which nothing but a bootstrap interval would draw resamples. */
void note_unused_resamples(Context *context, const IntervalOptions *options);

/* Refuses a named interval that is for one test set, where `splits` has many. */
MUST_USE Status check_split_interval(Context *context, const IntervalOptions *options,
                                     const char *splits, const char *cure);

/* By the named method, or the default for NULL. */
MUST_USE Status proportion_interval(Context *context, double successes, double trials,
                                    const char *method, Estimate *estimate);

/* In these calls `options` may be NULL. */

/* A named method is used only if it applies. */
MUST_USE Status estimate_mean(Context *context, Statistic mean, SamplingDesign design,
                              const IntervalOptions *options, Estimate *estimate);

/* One model's mean, of scores with one repeat. A named method that does not apply is refused. */
MUST_USE Status estimate_scores(Context *context, const Scores *scores, size_t model,
                                const IntervalOptions *options, Estimate *estimate);

/* Each metric on one test set, with notes on those that are undefined. A named method serves the
 * metrics that it applies to, and is refused if there is none. */
MUST_USE Status estimate_on_rows(Context *context, const ModelPredictions *predictions,
                                 MetricList metrics, const IntervalOptions *options,
                                 Estimate *estimates);

/* Fills one for each declared class. An undefined rate is NaN with a reason, and gets no note. */
MUST_USE Status estimate_by_class(Context *context, const ModelPredictions *predictions,
                                  const IntervalOptions *options, ClassEstimates *classes);

/* Refuses a metric that is best at neither end. */
MUST_USE Status check_rankable(Context *context, Scale scale);

/* Less comes first. Where one value is ideal, it is the distance from that. */
double loss_on(Scale scale, double value);

/* The named test, which is refused if it does not apply, or for NULL the default. */
MUST_USE Status choose_test(Context *context, const char *name, const ComparisonData *data,
                            const Method **test);

/* comparison_data_prepare, with the interval of each model's own value by name, and its notes. */
MUST_USE Status prepare_test(Context *context, const Method *test, const char *interval,
                             ComparisonData *data);

#endif
