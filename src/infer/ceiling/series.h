/* Once the leaders are chosen, each statistic of a ceiling check is the mean of a series over
 * tasks.
 */
#ifndef ASSAY_INFER_CEILING_SERIES_H
#define ASSAY_INFER_CEILING_SERIES_H

#include "base/moments.h"
#include "data/aggregate.h"
#include "infer/ceiling.h"

enum {
    SERIES_BEST, /* less the baseline's ups and downs, since it is judged against their mean */
    SERIES_LEADERS,
    SERIES_BOUND,
    SERIES_GAP,
    SERIES_CROSS_BOUND, /* these two are NaN on the same tasks */
    SERIES_CROSS_GAP,
    SERIES_COUNT
};

/* A utility is a score times `factor`, a signed power of two: higher is better, and no utility is
 * above 2 in size, so that nothing overflows. */
typedef struct Utilities {
    double factor;
    double least_score;
    double tolerance; /* utilities this close differ only by rounding */
    double *series[SERIES_COUNT];
} Utilities;

/* It has no series yet. */
Utilities utilities_of(const Scores *scores);

/* A suite's items count as their tasks do. Others count alike. */
static inline double task_weight(const Scores *scores, size_t task) {
    return scores->design.weights != NULL ? scores->design.weights[task] : 1;
}

/* The mean, under those weights, of the values by task that are not NaN. */
static inline double mean_over_tasks(const Scores *scores, const double *values) {
    Scores series = *scores;
    series.values = values;
    series.repeat_count = 1;
    return scores_mean(&series, 0);
}

/* Each model's weight in the mean of the two leaders. Tied models share a place. */
void weigh_leaders(const double *means, size_t count, double tolerance, double *weights);

/* By how much a mean is too high for having been picked as one of the best. In utilities. */
typedef struct Optimism {
    double best;
    double leaders;
} Optimism;

/* The winner's curse, by repeated split-half validation: the mean, over 200 halvings of the tasks,
 * of how far those picked on one half fall short, on the other, of those picked on all. It errs
 * high, and is 0 with one cluster. O(scores). */
MUST_USE Status find_optimism(Context *context, const Scores *means, const Utilities *utilities,
                              Optimism *optimism);

/* Two-fold cross-fitting: fills the two series with the score, on even repeats, of the winner on
 * odd ones, and the other way round. `covered` counts the tasks where every model has two runs; it
 * is 0, and the series NaN, if they are under two or under half. O(scores). */
MUST_USE Status cross_fit(Context *context, const Scores *scores, Utilities *utilities,
                          size_t *covered);

/* The posterior mean of the gap between true scores, from variance components for task and
 * task-by-model, in utilities. It needs the cross-fitted series among the `estimates`, and the
 * ceiling's order, means and `is_pass_fail`. O(scores), plus a bounded quadrature. */
MUST_USE Status shrink_gap(Context *context, const Scores *scores, const Scores *means,
                           const Utilities *utilities, const Ceiling *ceiling,
                           const Estimate *estimates, Estimate *shrunk);

/* The half-width of Student's interval for the mean of a value by task; over clusters, by CR2. */
MUST_USE Status t_half_width(Context *context, const Scores *scores, const double *values,
                             double *half_width);

/* Each series' mean, with the expanded BCa interval (Hesterberg 2015) from resampling tasks or
 * clusters, or Student's past 20,000 of them. There is none from one. O(2,000 x tasks). */
MUST_USE Status estimate_series(Context *context, const Scores *scores, const Utilities *utilities,
                                bool is_pass_fail, Estimate *estimates, size_t *resamples);

/* The order statistics of the models on each task, and the expected maximum of k of them. Fills the
 * ceiling's `tasks`, `growth` and `second_best_bound`, given its limits.
 * O(scores x log models + models^2). */
MUST_USE Status profile_tasks(Context *context, const Scores *means, const Utilities *utilities,
                              Ceiling *ceiling);

#endif
