/* Once the leaders are chosen, each figure of a ceiling check is the mean of a series over tasks.
 */
#ifndef ASSAY_INFER_CEILING_SERIES_H
#define ASSAY_INFER_CEILING_SERIES_H

#include "base/moments.h"
#include "infer/ceiling.h"

typedef enum Series {
    SERIES_BEST, /* less the baseline's ups and downs, since it is judged against their mean */
    SERIES_LEADERS,
    SERIES_BOUND,
    SERIES_GAP,
    SERIES_CROSS_BOUND, /* these two are NaN on the same tasks */
    SERIES_CROSS_GAP,
    SERIES_COUNT
} Series;

/* A merit is a score times `factor`, a signed power of two: higher is better, and no merit is
 * above 2 in size, so that nothing overflows. */
typedef struct Merits {
    double factor;
    double tolerance; /* merits this close differ only by rounding */
    double *series[SERIES_COUNT];
} Merits;

/* For scores with these moments. It has no series yet. */
Merits merits_for(Scale scale, Moments all);

/* Each model's weight in the mean of the two leaders. Tied models share a place. */
void weigh_leaders(const double *means, size_t count, double tolerance, double *weights);

/* By how much, in merits, being picked flatters the leaders' mean. It errs high. */
MUST_USE Status leaders_optimism(Context *context, const Scores *means, const Merits *merits,
                                 double *optimism);

/* Fills the two cross-fitted series, and counts the tasks that they cover. */
MUST_USE Status cross_fit(Context *context, const Scores *scores, Merits *merits, size_t *covered);

/* The half-width of Student's interval for the mean of a value by task; over clusters, by CR2. */
MUST_USE Status student_reach(Context *context, const Scores *scores, const double *values,
                              double *reach);

/* Each series' mean, with an interval from resampling tasks or clusters. */
MUST_USE Status estimate_series(Context *context, const Scores *scores, const Merits *merits,
                                bool is_pass_fail, Estimate *estimates, size_t *resamples);

/* Fills the ceiling's `tasks`, `growth` and `second_best_bound`, given its limits. */
MUST_USE Status profile_tasks(Context *context, const Scores *means, const Merits *merits,
                              Ceiling *ceiling);

#endif
