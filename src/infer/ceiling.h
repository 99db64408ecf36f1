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

/* What the models made of each task. The arrays are by task, in the scores' unit. */
typedef struct TaskProfile {
    double *best;
    double *worst;
    double *mean;
    double *solvers;       /* models with the best possible score; NaN if that is unknown */
    size_t all_solved;     /* tasks on which every model has the best possible score */
    size_t none_solved;    /* tasks on which every model has the worst possible score */
    size_t discriminating; /* tasks on which models differ; on the rest `worst` equals `best` */
} TaskProfile;

/* Values are in the scores' unit. What is unknown is NaN. */
typedef struct Ceiling {
    CeilingRule rule;
    CeilingRule alternative; /* a rule with another verdict that the intervals allow; else `rule` */
    bool certain;

    int32_t *order; /* models from best to worst; ties keep their order */
    double *means;  /* by model */
    Inference test; /* of the first leader against the second */

    Estimate leaders;
    Estimate bound;
    Estimate gap;
    Estimate cross_fitted_bound;
    Estimate cross_fitted_gap;
    size_t cross_fitted_tasks; /* those on which every model has two scores; 0 if too few do */
    size_t resamples;          /* 0 if the intervals are analytic */

    double margin;
    MarginSource margin_source;
    double top;      /* the best possible score */
    double worst;    /* the worst possible score */
    double bottom;   /* chance, or else the worst possible score */
    double headroom; /* from the leaders' mean to `top` */
    double near;     /* how close to either counts as being there */

    bool is_pass_fail;       /* every score is the best or the worst possible */
    bool may_have_long_tail; /* the scores lack a limit, and do not look like accuracies */
    TaskProfile tasks;
    double *growth;           /* at k - 1, the expected bound of k models drawn at random */
    double second_best_bound; /* the bound if two models must reach each task's score */
    double detectable; /* the least difference between the leaders that the test would usually find;
                          infinite if it could find none */
} Ceiling;

/* For model m's score x[m][t] on task t, and the two leaders a and b:
 *     bound = mean over t of max over m of x[m][t],  gap = bound - (mean(x[a]) + mean(x[b])) / 2.
 * Needs two models, two tasks, and a score from every model on every task. `means` holds those
 * scores aggregated. `baseline`, by task, has the mean `chance`, or is NULL. `margin` may be NaN.
 * O(scores x log models + models^2), plus a bounded bootstrap. */
MUST_USE Status ceiling_measure(Context *context, const Scores *scores, const Scores *means,
                                const double *baseline, double margin, Ceiling *ceiling);

const char *ceiling_verdict(CeilingRule rule);

/* Each model's mean, and the models from best to worst; those tied but for rounding keep their
 * order. */
MUST_USE Status order_by_mean(Context *context, const Scores *means, double **values,
                              int32_t **order);

/* Tasks on which weaker models do better than stronger ones, as they do on a wrong answer key. */
typedef struct Reversals {
    double *correlations; /* by task, over models, with their scores on the rest; else NaN */
    double *p; /* by task, adjusted for false discoveries; NaN unless the correlation is negative */
    int32_t *suspects; /* tasks whose `p` is significant, the clearest first */
    size_t suspect_count;
    bool is_possible; /* there are enough models for a lone reversed task to be found */
} Reversals;

/* Negative item discrimination: the item-rest correlation r of each task, tested by
 * p = 2 Phi(r sqrt(models - 1)) and adjusted by Benjamini and Hochberg's rule. It is NaN for folds,
 * under three models, or where all score alike. `means` has one repeat and no gaps.
 * O(scores x log models). */
MUST_USE Status find_reversals(Context *context, const Scores *means, Reversals *reversals);

#endif
