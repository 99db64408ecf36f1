/* Newton's method on Bradley and Terry's likelihood. */
#include "infer/bradley_terry.h"

#include "base/matrix.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 500 };

/* In log strength. Where no pair's gap moves by more than the first, the information changes by at
 * most a factor e, so the step cannot overshoot. After one below the second, the error is its
 * square.
 */
static const double LONGEST_STEP = 1;
static const double LAST_STEP = 1e-7;

Status ratings_solve(Context *context, const Ratings *ratings, double *vectors, size_t count) {
    const size_t order = ratings->votes->model_count;
    for (size_t index = 0; index < count; index++) {
        TRY(cholesky_solve(context, ratings->factor, order, order, vectors + index * order));
    }
    return ASSAY_OK;
}

/* The score is the sum of (y - p) (e_a - e_b), and the information that of p (1 - p) times its
 * square. Only gaps are identified, so a constant is added throughout, which keeps the mean at 0.
 */
static void differentiate(const Ratings *ratings, double *score) {
    const size_t count = ratings->votes->model_count;
    double *information = ratings->factor;
    memset(score, 0, count * sizeof *score);
    memset(information, 0, count * count * sizeof *information);
    double total = 0;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            const VoteTally *tally = &ratings->tallies[a * count + b];
            if (tally->w > 0) {
                const double p = win_chance(ratings->log_strengths, a, b);
                score[a] += tally->wy - tally->w * p;
                score[b] -= tally->wy - tally->w * p;
                add_contrast(information, count, a, b, tally->w * p * (1 - p));
                total += tally->w * p * (1 - p);
            }
        }
    }
    for (size_t cell = 0; cell < count * count; cell++) {
        information[cell] += total / (double)(count * count);
    }
}

static double widest_change(const Ratings *ratings, const double *step) {
    const size_t count = ratings->votes->model_count;
    double widest = 0;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            const double change = fabs(step[a] - step[b]);
            widest = ratings->tallies[a * count + b].w > 0 && change > widest ? change : widest;
        }
    }
    return widest;
}

Status ratings_maximise(Context *context, Ratings *ratings) {
    const size_t count = ratings->votes->model_count;
    double *step;
    NEW(context->arena, step, count);
    NEW(context->arena, ratings->log_strengths, count);
    NEW(context->arena, ratings->factor, count * count);
    for (size_t taken = 0; taken < MAX_STEPS; taken++) {
        bool is_definite = false;
        differentiate(ratings, step);
        TRY(cholesky_factor(context, ratings->factor, count, count, &is_definite));
        if (!is_definite) {
            break;
        }
        TRY(ratings_solve(context, ratings, step, 1));
        const double widest = widest_change(ratings, step);
        for (size_t model = 0; model < count; model++) {
            ratings->log_strengths[model] += step[model] * fmin(1, LONGEST_STEP / widest);
        }
        if (widest < LAST_STEP) {
            return ASSAY_OK;
        }
    }
    return BAD_INPUT(context,
                     "%s: some preferences or weights are so extreme that no ratings can be "
                     "computed; round the preferences to six decimals",
                     ratings->votes->name);
}
