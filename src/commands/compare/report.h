/* Which differences between models are real, and how large. */
#ifndef ASSAY_COMMANDS_COMPARE_REPORT_H
#define ASSAY_COMMANDS_COMPARE_REPORT_H

#include "infer/adjust.h"
#include "metric/metric.h"
#include "report/report.h"
#include "roles/results.h"

typedef struct CompareOptions {
    const char *test; /* NULL for the design's default */
    Adjustment adjust;
    const char *baseline; /* NULL for all pairs */
    double rope;          /* 0 or NaN if there is none */
    int64_t resamples;    /* below 1 for each method's default */
    const char *require_better;
    const char *require_no_worse;
    double tolerance;

    /* Set by the command, not by the group's flags. */
    bool unpaired;
    bool drop_missing;    /* a gate may pass although results are missing */
    const char *interval; /* for each model's mean; NULL for the default */
} CompareOptions;

extern const OptionGroup compare_options;

/* Refuses flags that no input could satisfy. */
MUST_USE Status compare_check_options(Context *context, const CompareOptions *options);

/* Refuses what would be refused of scores of this shape, so that a run can do so before it trains.
 * The values are not read; a single task stands for rows that are yet to be predicted. */
MUST_USE Status compare_check_shape(Context *context, const Scores *shape,
                                    const CompareOptions *options);

/* Whether --test names a test for independent samples, or --unpaired is given. */
bool compare_is_unpaired(const CompareOptions *options);

/* Whether --test names one that needs the learners to be trained on halves of the rows. */
bool compare_needs_halves(const CompareOptions *options);

/* These add their keys to `into`, and their answer and evidence to the report. They need two
 * models or more. Unless `into` is the report's root, they take it that the models' own scores are
 * shown elsewhere, and keep the evidence short. `means`, by model and on all the tasks, may be
 * NULL. */
MUST_USE Status compare_scores(Context *context, const Scores *scores, const Estimate *means,
                               const CompareOptions *options, Report *report, Value *into);
MUST_USE Status compare_predictions(Context *context, const Predictions *predictions,
                                    const Metric *metric, const CompareOptions *options,
                                    Report *report, Value *into);

/* `metric` is for predictions, and NULL for their default. */
MUST_USE Status compare_results(Context *context, const Results *results, const Metric *metric,
                                const CompareOptions *options, Report *report, Value *into);

#endif
