/* Items that may be broken: those on which the able models agree against the key. */
#ifndef ASSAY_INFER_CEILING_REVIEW_H
#define ASSAY_INFER_CEILING_REVIEW_H

#include "data/predictions.h"

/* Tasks on which weaker models do better than stronger ones, as they do on a wrong answer key. */
typedef struct Reversals {
    double *correlations; /* by task, over models, with their scores on the rest; else NaN */
    double *p; /* by task, adjusted for false discoveries; NaN unless the correlation is negative */
    int32_t *suspects; /* tasks whose `p` is significant, the clearest first */
    size_t suspect_count;
} Reversals;

/* Negative item discrimination: the item-rest correlation r of each task, tested by
 * p = 2 Phi(r sqrt(models - 1)) and adjusted by Benjamini and Hochberg's rule. It is NaN for folds,
 * under three models, or where all score alike. `means` has one repeat and no gaps.
 * O(scores x log models). */
MUST_USE Status find_reversals(Context *context, const Scores *means, Reversals *reversals);

/* How the able models answered one item. */
typedef struct AnswerCounts {
    uint32_t for_key;
    uint32_t for_rival;
    int32_t rival; /* the commonest wrong answer; of equals, the first class */
} AnswerCounts;

/* The arrays are by task, and NULL where they are not known. */
typedef struct Review {
    Reversals reversals;
    size_t able_count;   /* of models at least halfway from chance to the best; two or more */
    double *failures;    /* the share of the range that those lose, from 0 to 1 */
    size_t failed_count; /* of the items on which they lose all of it */
    AnswerCounts *votes; /* if their answers can show more than their failures do */
    double *broken;      /* the chance that it is broken, where more than failure speaks for that */
    double broken_count; /* the sum of those */
    int32_t *order;      /* the first `count` are to be reviewed, the most suspect first */
    size_t count;
    size_t reversed_count; /* of those, the first so many are the reversals' suspects */
} Review;

/* Lists the reversed tasks, and then the items that most able models fail, or on which they prefer
 * one wrong answer to the key. `answers` has a row for each item, or is NULL. `means` has one
 * repeat and no gaps. O(scores x log models). */
MUST_USE Status review_tasks(Context *context, const Scores *means, const Predictions *answers,
                             Review *review);

/* Its step for three classes or more. It fills in `votes`, `broken`, and for each item the
 * `suspicion` that orders them; or none, if the answers show no more than failures would. `groups`
 * has the items' clusters. */
MUST_USE Status weigh_answers(Context *context, const Predictions *answers, const bool *is_able,
                              const SamplingDesign *groups, Review *review, double *suspicion);

#endif
