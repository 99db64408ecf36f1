/* How many items a comparison needs, and the smallest difference that given items can show. */
#ifndef ASSAY_COMMANDS_POWER_COMPUTE_H
#define ASSAY_COMMANDS_POWER_COMPUTE_H

#include "infer/pilot.h"
#include "infer/power.h"

typedef struct PowerOptions {
    double deviation;
    double difference;
    int64_t items; /* -1 if not given */
    double power;
    bool unpaired;
    bool textbook; /* plan for the plain t test */
    double cluster_size;
    double correlation; /* within a cluster */
    const char *pair;

    /* For an AUC. Each is NaN or 0 if it is not given. */
    double auc; /* without a pilot: the expected one, or of two the lower */
    double prevalence;
    double score_correlation;
    double width; /* of its interval, in place of a test */
} PowerOptions;

/* The power equation, solved for the sample size and for the effect. */
typedef struct PowerSolution {
    double items_needed; /* NaN without a difference, and for folds */
    double detectable;   /* NaN without a number of items */
} PowerSolution;

typedef enum DesignChange {
    CHANGE_NONE,
    CHANGE_TWICE_THE_ITEMS,
    CHANGE_TWICE_THE_REPEATS,
    CHANGE_ENDLESS_REPEATS,
    CHANGE_COUNT
} DesignChange;

/* What does not apply is NaN. */
typedef struct PowerAnalysis {
    PlannedTest test;
    double difference;
    double items;
    PowerSolution solution;
    double clusters_needed;
    double achieved_power; /* of `items` against `difference` */

    double width; /* that one AUC's interval is to have; `difference` is then half of it */
    double auc;   /* these two are assumed without a pilot */
    double score_correlation;

    /* The rest is set only with a pilot. */
    const Scores *scores;
    size_t a;
    size_t b;
    Pilot pilot;
    bool of_folds;
    bool difference_is_pilots;
    PowerSolution low; /* at the ends of the confidence interval for the pilot's variance */
    PowerSolution high;
    double detectable_after[CHANGE_COUNT]; /* for folds, only after endless repeats */
    double row_multiple; /* for folds, how many times the rows would show `difference` */
} PowerAnalysis;

/* `scores` are the pilot's, or NULL to work from the options alone. For an AUC the options have the
 * prevalence, and otherwise NaN. */
MUST_USE Status power_compute(Context *context, const Scores *scores, const PowerOptions *options,
                              PowerAnalysis *analysis);

/* The two models that --pair names. */
MUST_USE Status find_pair(Context *context, const Scores *scores, const char *pair, size_t *a,
                          size_t *b);

/* Refuses a difference in points where the scores are fractions. */
MUST_USE Status check_difference_unit(Context *context, Scale scale, double difference);

enum { CURVE_POINTS = 100 };

/* Power against the number of items; for folds, which cannot be added to, against the difference.
 */
typedef struct PowerCurve {
    double difference; /* the solution that it passes through */
    double items;
    double power_there;
    double x[CURVE_POINTS];
    double power[CURVE_POINTS];
    double low[CURVE_POINTS]; /* with a pilot, at the greatest and least spread that it allows */
    double high[CURVE_POINTS];
} PowerCurve;

/* False if there is no finite solution to draw it through. */
bool power_curve(const PowerAnalysis *analysis, PowerCurve *curve);

#endif
