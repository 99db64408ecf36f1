/* Whether a benchmark can still tell its leaders apart. */
#ifndef ASSAY_COMMANDS_CEILING_COMPUTE_H
#define ASSAY_COMMANDS_CEILING_COMPUTE_H

#include "base/parameter.h"
#include "infer/ceiling.h"
#include "infer/ceiling/review.h"
#include "metric/metric.h"
#include "roles/results.h"

typedef struct CeilingOptions {
    double margin;        /* NaN to derive it from the scores */
    const char *baseline; /* the model whose mean is the bottom of the range; may be NULL */
    int64_t top;          /* how many of the best models to judge; 0 or less for all */
} CeilingOptions;

/* --margin alone: `baseline` and `top` are the ceiling command's own flags. */
extern const OptionGroup ceiling_options;

typedef struct CeilingCheck {
    const Scores *given;
    const char *obstacle; /* why a benchmark has no verdict; then nothing below is set */

    Scores scores;        /* of the models judged, on the tasks that every model has */
    Scores aggregated;    /* the same with one repeat */
    const char *baseline; /* may be NULL */
    const char
        *tied_at_cut[2]; /* a model that `top` keeps and its equal that it drops; else NULL */
    const Predictions *predictions; /* if the tasks are their rows; else NULL */
    const Metric *metric;           /* by which `compare` would judge those */
    size_t *rows;                   /* by task, if not every row is one; else NULL */
    const char *guess; /* the commonest class, if always guessing it sets the floor; else NULL */
    Review review;     /* among all the given models */
    Field field;
    Ceiling ceiling;
    Estimate *means; /* by model */
    const double *mean_ranks;

    const Scores *suite;             /* that `given` leads, if there are several benchmarks */
    struct CeilingCheck *benchmarks; /* each of those on its own */
} CeilingCheck;

/* It needs two models and two tasks or more. The check borrows the scores. */
MUST_USE Status ceiling_of_scores(Context *context, const Scores *scores,
                                  const CeilingOptions *options, CeilingCheck *check);

/* Predictions are judged by the first of `metrics`, or their default, within the `limits` that
 * flags give. */
MUST_USE Status ceiling_of_results(Context *context, const Results *results, MetricList metrics,
                                   const ScoresOptions *limits, const CeilingOptions *options,
                                   CeilingCheck *check);

/* A step of those, before any model is cut: it adds to the field what `compare` and `power` say of
 * the leaders a and b. */
MUST_USE Status test_leaders(Context *context, size_t a, size_t b, CeilingCheck *check);

/* One of `means`, with the interval that `compare` gives it. It needs `check->field.means`. */
MUST_USE Status estimate_model_mean(Context *context, const CeilingCheck *check,
                                    const Scores *means, size_t model, Estimate *estimate);

#endif
