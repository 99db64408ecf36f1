/* Bradley and Terry's (1952) model of votes: a beats b with probability 1 / (1 + exp(t_b - t_a)).
 * It is fitted by maximum likelihood, with a tie as half a win each. A rating is 400 log10 of the
 * strength exp(t), centred on 1,000. O(votes + models^3). */
#ifndef ASSAY_INFER_BRADLEY_TERRY_H
#define ASSAY_INFER_BRADLEY_TERRY_H

#include "data/votes.h"
#include "infer/method.h"

/* Sums over the votes that show one model first and another second, for shares y and weights w. A
 * variance weighs a vote by v, which is w for a count and w^2 for a sampling weight. */
typedef struct VoteTally {
    double w;
    double wy;
    double v;
    double vy;
    double vyy;
} VoteTally;

/* Matrices are [model][model]. */
typedef struct Ratings {
    const Votes *votes;
    double weight_unit; /* what the weights were divided by */
    VoteTally *tallies; /* [first][second] */
    double vote_total;
    double *vote_counts; /* by model, weighted */

    /* By model, the first model that it is linked to: by any votes, and by wins both ways. Unless
     * `pieces` are all 0, there is no fit. Unless `tiers` are, the likelihood has no maximum, and
     * each tier is given one virtual tie with the models that it met outside it. */
    int32_t *pieces;
    int32_t *tiers;
    bool is_connected;
    bool has_virtual_ties;

    double *log_strengths;
    double *factor; /* Cholesky's, of the information */

    /* The log strengths' covariance as the model gives it, less what ties and grades take away; and
     * by the sandwich, over clusters if there are any. A contrast takes the wider interval, since
     * the first trusts the model and the second is too small where upsets are rare. */
    double *covariances[2];
    double *df; /* by model: its effective clusters, less 1; infinite without clusters */

    /* How much more often the side shown first won than the ratings expect, with the score test
     * that it is not at all. Undefined if sides cannot be told from models. */
    Inference first_side;
    double first_side_share;
} Ratings;

MUST_USE Status ratings_fit(Context *context, const Votes *votes, Ratings *ratings);

/* Wald's interval, and his test of a - b, in rating points. */
Estimate rating_of(const Ratings *ratings, size_t model, double level);
Inference rating_difference(const Ratings *ratings, size_t a, size_t b, double level);

/* The rest are steps of the fit. */

static inline double win_chance(const double *log_strengths, size_t a, size_t b) {
    return 1 / (1 + __builtin_exp(log_strengths[b] - log_strengths[a]));
}

/* Adds weight (e_a - e_b) (e_a - e_b)' to a matrix. */
static inline void add_contrast(double *matrix, size_t size, size_t a, size_t b, double weight) {
    matrix[a * size + a] += weight;
    matrix[b * size + b] += weight;
    matrix[a * size + b] -= weight;
    matrix[b * size + a] -= weight;
}

/* Multiplies `count` vectors by the inverse of the information, in place. */
MUST_USE Status ratings_solve(Context *context, const Ratings *ratings, double *vectors,
                              size_t count);

MUST_USE Status ratings_link(Context *context, Ratings *ratings);
MUST_USE Status ratings_maximise(Context *context, Ratings *ratings);

#endif
