/* A comparison that may be stopped after any item: Waudby-Smith and Ramdas's (2024) confidence
 * sequence by betting, on paired differences d scaled to [-1, 1].
 *
 * Against the null that their mean is at most m, a bet b multiplies its wealth at each item by
 * 1 - b + b (1 + d) / (1 + m). Under the null, a mixture of bets ever reaches 1 / alpha with
 * probability at most alpha (Ville's inequality). Of k models each direction of each pair gets
 * alpha / k, since a model is named only if it beats all the others.
 *
 * Each d is shared between its two neighbours on a grid, so the state has a fixed size and an item
 * costs O(k^2). The logarithm is concave, so that can only lessen the wealth. */
#ifndef ASSAY_INFER_SEQUENTIAL_H
#define ASSAY_INFER_SEQUENTIAL_H

#include "infer/method.h"

enum { MAX_SEQUENTIAL_MODELS = 50, GRID_POINTS = 129, BET_COUNT = 16 };

/* The means of a's gain over b that are bet against. */
typedef enum Null { NULL_LOSS, NULL_ZERO, NULL_GAIN, NULL_COUNT } Null; /* -, 0 and + tolerance */

typedef struct SequentialTest {
    /* The caller gives these. */
    size_t model_count;
    Scale scale;      /* with both limits */
    double tolerance; /* in the scores' unit, and less than their range; 0 if there is none */
    double level;

    /* All that is known of the items. */
    size_t count;
    double *sums;   /* by model */
    double *masses; /* [a][b][grid point], of a's gains over b */

    double *log_factors; /* [null][grid point][bet] */
    double *log_wealths; /* [a][b][null][bet], each starting at its weight in the mixture */
} SequentialTest;

MUST_USE Status sequential_open(Arena *arena, SequentialTest *test);

/* One item's score for each model, within the limits. */
void sequential_add(SequentialTest *test, const double *scores);

/* Works the wealths out again, once `masses` have been filled from a saved test. */
void sequential_restore(SequentialTest *test);

/* Whether the items so far show that a's mean gain over b is above the null. */
bool sequential_shows(const SequentialTest *test, size_t a, size_t b, Null null);

/* A model that is shown to beat all others, or else one of these. */
enum { UNDECIDED = -1, EQUIVALENT = -2 };
int sequential_decision(const SequentialTest *test);

/* The mean of a - b, and the means that the items have not ruled out. Its p-value is k over the
 * wealth, which holds at any time and allows for the other models. O(grid x bets). */
Inference sequential_difference(const SequentialTest *test, size_t a, size_t b);

/* 0 to count - 1 in random order. */
void sequential_order(uint64_t seed, int32_t *order, size_t count);

/* Whether codes from 0 plainly come in runs: they change less than a quarter as often as in random
 * order, where `stride` consecutive ones may be of one item. O(count). */
MUST_USE Status come_in_runs(Arena *arena, const int32_t *codes, size_t count, size_t code_count,
                             size_t stride, bool *answer);

#endif
