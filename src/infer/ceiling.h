/* Ceiling and floor effects. Items with a known best score are judged by the room up to it. Other
 * tasks are judged by Cohen's practical best bound: the best score that any model reached on each,
 * averaged over them (Empirical Methods for Artificial Intelligence, 1995). */
#ifndef ASSAY_INFER_CEILING_H
#define ASSAY_INFER_CEILING_H

#include "infer/test.h"

/* In the order tried. */
typedef enum CeilingRule {
    RULE_FLOOR,      /* the best model is near the bottom of the range, or below it */
    RULE_CEILING,    /* the two leaders are near the best possible score */
    RULE_TOLD_APART, /* their test tells the two leaders apart */

    /* For items with a known best score. */
    RULE_SMALL_ROOM, /* the room on sound items is too small to detect, or is near none */
    RULE_ROOM_LEFT,

    /* For the rest. */
    RULE_SMALL_GAP,  /* the gap is within the margin */
    RULE_MAYBE_LUCK, /* the shrunk gap is within the margin, or may be 0 */
    RULE_GAP_LEFT
} CeilingRule;

/* What is found among all the given models, so that judging only the best changes none of it. */
typedef struct Field {
    const Scores *means;    /* of them all */
    const double *baseline; /* by task, with the mean `chance`; may be NULL */
    const double *broken;   /* by task: the chance that it is broken */
    Inference test;         /* of the two leaders */
    bool leaders_differ;    /* once that is adjusted for the number of pairs */
    double detectable; /* the least difference between the leaders that the test would usually find;
                          infinite if it could find none, and NaN if unknown */
    double
        least_below; /* how far the leaders' own intervals reach from their values, on average, */
    double least_above; /* if the tasks show only a part of their sampling error; else 0 */
} Field;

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

    Estimate leaders;
    Estimate bound;
    Estimate gap;
    Estimate shrunk_gap;
    Estimate cross_fitted_bound;
    Estimate cross_fitted_gap;
    size_t cross_fitted_tasks; /* those on which every model has two scores; 0 if too few do */
    size_t resamples;          /* 0 if the intervals are analytic */

    double margin;
    double top;      /* the best possible score */
    double worst;    /* the worst possible score */
    double bottom;   /* chance, or else the worst possible score */
    double headroom; /* from the leaders' mean to `top` */
    double near;     /* how close to either counts as being there */

    bool goes_by_room;   /* up to `top`, and not by the gap */
    double best_luck;    /* how much the best mean owes to its having been picked */
    double leaders_luck; /* the same of the leaders' mean */
    double least_lead;   /* that even a perfect model needs on single runs of passes and failures */
    double broken_room;  /* the part of the headroom that lies on broken items */

    bool is_pass_fail; /* every score is the best or the worst possible */
    TaskProfile tasks;
    double *growth;           /* at k - 1, the expected bound of k models drawn at random */
    double second_best_bound; /* the bound if two models must reach each task's score */
} Ceiling;

/* For model m's score x[m][t] on task t, and the two leaders a and b:
 *     bound = mean over t of max over m of x[m][t],  gap = bound - (mean(x[a]) + mean(x[b])) / 2.
 * Needs two models, two tasks, and a score from every model on every task. `means` holds those
 * scores aggregated. The field has the same leaders. `margin` may be NaN.
 * O(scores x log models + models^2), plus a bounded bootstrap. */
MUST_USE Status ceiling_measure(Context *context, const Scores *scores, const Scores *means,
                                const Field *field, double margin, Ceiling *ceiling);

const char *ceiling_verdict(CeilingRule rule);

/* Each model's mean, and the models from best to worst; those tied but for rounding keep their
 * order. */
MUST_USE Status order_by_mean(Context *context, const Scores *means, double **values,
                              int32_t **order);

#endif
