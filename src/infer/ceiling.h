/* Ceiling and floor effects, from Cohen's practical best bound: the best score that any model
 * reached on each task, averaged over tasks (Empirical Methods for Artificial Intelligence, 1995).
 */
#ifndef ASSAY_INFER_CEILING_H
#define ASSAY_INFER_CEILING_H

#include "infer/test.h"

/* In the order tried. */
typedef enum CeilingRule {
    RULE_FLOOR,      /* the best model is near the bottom of the range, or below it */
    RULE_CEILING,    /* the two leaders are near the best possible score */
    RULE_TOLD_APART, /* the default test tells the two leaders apart */
    RULE_SMALL_GAP,  /* the gap is within the margin */
    RULE_MAYBE_LUCK, /* the cross-fitted gap is within the margin */
    RULE_ROOM_LEFT
} CeilingRule;

typedef enum MarginSource { MARGIN_GIVEN, MARGIN_FROM_SPREAD, MARGIN_FROM_ROOM } MarginSource;

/* Figures are in the scores' unit. What is unknown is NaN. */
typedef struct Ceiling {
    CeilingRule rule;
    CeilingRule rival; /* a rule with another verdict that the intervals allow; else `rule` */
    bool certain;

    int32_t *order;  /* models from best to worst; ties keep their order */
    double *means;   /* by model */
    TestResult test; /* of the first leader against the second */

    Estimate best; /* the first leader's mean */
    Estimate leaders;
    Estimate bound;
    Estimate gap;
    Estimate cross_fitted_bound;
    Estimate cross_fitted_gap;
    size_t cross_fitted_tasks; /* those on which every model has two scores; 0 if too few do */
    size_t resamples;          /* 0 if the intervals are analytic */

    double margin;
    MarginSource margin_source;
    double top;    /* the best possible score */
    double bottom; /* chance, or else the worst possible score */
    double near;   /* how close to either counts as being there */

    bool is_pass_fail;  /* every score is the best or the worst possible */
    double all_solved;  /* tasks on which every model has the best possible score */
    double none_solved; /* tasks on which every model has the worst possible score */
} Ceiling;

/* Needs two models, two tasks, and a score from every model on every task. `means` holds those
 * scores with repeats averaged. `margin` may be NaN. O(scores), plus a bounded bootstrap. */
MUST_USE Status ceiling_measure(Context *context, const Scores *scores, const Scores *means,
                                double margin, Ceiling *ceiling);

const char *ceiling_verdict(CeilingRule rule);

/* For pass/fail scores without repeats: for each count from 0 to all models, the number of tasks
 * that so many models solved. */
MUST_USE Status count_solvers(Context *context, const Scores *scores, size_t **tasks_by_solvers);

/* The expected share of tasks solved by at least one of `drawn` models, picked at random. */
double share_solved_by_any(const size_t *tasks_by_solvers, size_t model_count, size_t drawn);

#endif
