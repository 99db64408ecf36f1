/* Prediction-powered inference with a tuned weight (PPI++; Angelopoulos, Duchi and Zrnic 2023). A
 * judge rates every item, f, and n of them have a trusted label, y; the other N do not. Then
 *
 *     mean(y) + w (mean of f over the N - mean of f over the n)
 *
 * estimates the mean of y without bias, whatever the judge is like, if the n are a random sample.
 * The weight w = cov(y, f) / ((1 + n / N) var(f)), kept within 0 and 1, makes its variance least.
 * Ratings on another scale than the labels' may have a weight above 1. All is O(items). */
#ifndef ASSAY_INFER_JUDGE_H
#define ASSAY_INFER_JUDGE_H

#include "data/judged.h"
#include "infer/method.h"

typedef struct Judging {
    const Scores *judged;
    const double *trusted;
    double step;       /* the least gap between two labels */
    bool shares_scale; /* the ratings seem to be in the labels' unit */
} Judging;

/* A model's mean, or a pair's difference. */
typedef struct Corrected {
    Inference inference; /* its p-value is for a mean of 0 */
    size_t item_count;
    size_t label_count;
    double weight;
    double judge_mean;   /* over all items */
    double labels_worth; /* how many labels alone would be as precise */

    /* With n labels the variance is about per_label / n + least_variance. */
    double per_label;
    double least_variance;
} Corrected;

typedef struct JudgeReview {
    Estimate bias;      /* the judge's mean less the corrected one; these two need one scale */
    Estimate agreement; /* the share of labels that the judge's rating equals */
    double correlation;

    /* Of the t test that the judge rates the labelled items as it does the rest. */
    double sampling_p;
    double labelled_mean;
    double unlabelled_mean;
} JudgeReview;

MUST_USE Status judging_open(Arena *arena, const JudgedScores *given, Judging *scores);

/* `review` may be NULL. */
MUST_USE Status judged_mean(Context *context, const Judging *scores, size_t model, Corrected *mean,
                            JudgeReview *review);

/* Of a - b. If the same items are labelled for both, the weight is tuned on the differences.
 * Otherwise it is the difference of the two means, each with its own weight. */
MUST_USE Status judged_difference(Context *context, const Judging *scores, size_t a, size_t b,
                                  Corrected *difference);

#endif
