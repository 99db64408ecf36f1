/* Newton's method on Bradley and Terry's likelihood. */
#include "infer/bradley_terry.h"

#include "base/foreign.h"
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { MAX_STEPS = 500 };

/* In log strength. Where no pair's gap moves by more than the first, the information changes by at
 * most a factor e, so the step cannot overshoot. After one below the second, the error is its
 * square.
 */
static const double LONGEST_STEP = 1;
static const double LAST_STEP = 1e-7;

typedef struct Cholesky {
    double *factor;
    lapack_int size;
    double *vectors;
    lapack_int count;
    lapack_int failure;
} Cholesky;

static void factorise(void *arguments) {
    Cholesky *job = arguments;
    job->failure = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', job->size, job->factor, job->size);
}

/* A vector at a time, since a call is where it can be cancelled. */
static void substitute(void *arguments) {
    const Cholesky *job = arguments;
    for (lapack_int index = 0; index < job->count; index++) {
        LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', job->size, 1, job->factor, job->size,
                            job->vectors + (size_t)index * (size_t)job->size, job->size);
    }
}

Status ratings_solve(Context *context, const Ratings *ratings, double *vectors, size_t count) {
    Cholesky job = {ratings->factor, (lapack_int)ratings->votes->model_count, NULL,
                    (lapack_int)count, 0};
    job.vectors = vectors;
    return foreign_call(context, substitute, &job);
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
        Cholesky job = {.factor = ratings->factor, .size = (lapack_int)count};
        differentiate(ratings, step);
        TRY(foreign_call(context, factorise, &job));
        if (job.failure != 0) {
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
