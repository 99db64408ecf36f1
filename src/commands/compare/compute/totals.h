/* Comparing models that are each known only by one figure. */
#ifndef ASSAY_COMMANDS_COMPARE_COMPUTE_TOTALS_H
#define ASSAY_COMMANDS_COMPARE_COMPUTE_TOTALS_H

#include "commands/compare/compute.h"

typedef struct Leaderboard {
    const CompareOptions *options;
    Scores scores; /* only its names and scale; the models are those of the totals */
    double level;
    Estimate *means;
    int32_t *order; /* best first */
    size_t baseline;
    size_t rival; /* the baseline if that trails, else the runner-up */
    bool has_errors;

    /* All of them; but only the baseline's if there is one, and the leader's if none has a test. */
    Pair *pairs;
    size_t pair_count;
    Requirement requirements[2];
    size_t requirement_count;
} Leaderboard;

MUST_USE Status leaderboard_of_totals(Context *context, const Results *results,
                                      const CompareOptions *options, Leaderboard *board);

/* The pair as a - b, which is untested if it is not among those kept. */
Pair leaderboard_pair(const Leaderboard *board, size_t a, size_t b);

/* Its difference, turned so that above 0 means that a is the better. */
Estimate leaderboard_gain(const Leaderboard *board, const Pair *pair);

#endif
