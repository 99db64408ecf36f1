/* Newton's method for few coefficients and L-BFGS for many, each with a backtracking line search
 * (Nocedal and Wright, Numerical Optimization, algorithms 3.1, 3.2 and 7.4). */
#include "learn/logistic/minimise.h"

#include "base/foreign.h"
#include "learn/linear/vectors.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    /* The most coefficients for Newton's method. Without a penalty the problem is often badly
     * conditioned, which only Newton's method does not mind. */
    MAX_NEWTON_PENALISED = 100,
    MAX_NEWTON_UNPENALISED = 600,
    MAX_INVERTED = 3000,
    MAX_NEWTON_STEPS = 200,
    MAX_LBFGS_STEPS = 3000,
    MAX_HALVINGS = 50,
    REMEMBERED = 20
};

static const double SUFFICIENT_DECREASE = 1e-4;

/* Each method stops once a full step promises to lower the mean loss by less than this. */
static const double NEWTON_TOLERANCE = 1e-12;
static const double LBFGS_TOLERANCE = 1e-13;

/* Where the classes are separated, each Newton step moves some score by about 1 or more, however
 * little it gains. At a minimum, steps vanish with their gains. */
static const double SEPARATED_STEP = 0.25;

/* L-BFGS and an unfinished search have no such sign, and go by odds of more than 1e10 to 1. */
static const double SEPARATED_SCORE = 23;

typedef struct Descent {
    Context *context;
    const Likelihood *likelihood;
    size_t size;
    Point here;
    Point before;
    double *direction;
} Descent;

static double promised_gain(const Descent *descent) {
    return -vector_dot(descent->here.gradient, descent->direction, descent->size);
}

static void point_downhill(Descent *descent) {
    for (size_t index = 0; index < descent->size; index++) {
        descent->direction[index] = -descent->here.gradient[index];
    }
}

/* Moves along the direction as far as pays. */
static Status take_step(Descent *descent, bool *has_moved) {
    const double gain = promised_gain(descent);
    Point trial = descent->before;
    *has_moved = false;
    for (int halvings = 0; halvings < MAX_HALVINGS && !*has_moved; halvings++) {
        const double length = ldexp(1, -halvings);
        memcpy(trial.coefficients, descent->here.coefficients, descent->size * sizeof(double));
        vector_add(trial.coefficients, length, descent->direction, descent->size);
        TRY(likelihood_evaluate(descent->context, descent->likelihood, &trial));
        *has_moved = trial.loss < descent->here.loss - SUFFICIENT_DECREASE * length * gain;
    }
    if (*has_moved) {
        descent->before = descent->here;
        descent->here = trial;
    }
    return ASSAY_OK;
}

/* Factors the Hessian into `factor`, raising its diagonal if rounding has left it singular. */
static bool factor_hessian(const double *hessian, size_t size, double *factor) {
    for (int power = -16; power <= 0; power += 2) {
        memcpy(factor, hessian, size * size * sizeof *factor);
        for (size_t index = 0; index < size; index++) {
            factor[index * size + index] += pow(10, power);
        }
        if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (lapack_int)size, factor,
                                (lapack_int)size) == 0) {
            return true;
        }
    }
    return false;
}

static Status run_newton(Descent *descent, Ending *ending) {
    const Likelihood *likelihood = descent->likelihood;
    const size_t size = descent->size;
    double *hessian = NULL;
    double *factor = NULL;
    NEW_UNSET(descent->context->arena, hessian, size * size);
    NEW_UNSET(descent->context->arena, factor, size * size);
    bool has_moved = true;
    for (size_t step = 0; step < MAX_NEWTON_STEPS && has_moved; step++) {
        TRY(likelihood_hessian(descent->context, likelihood, descent->here.coefficients, hessian));
        if (!factor_hessian(hessian, size, factor)) {
            break;
        }
        point_downhill(descent);
        LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'U', (lapack_int)size, 1, factor, (lapack_int)size,
                            descent->direction, (lapack_int)size);
        if (promised_gain(descent) < NEWTON_TOLERANCE) {
            const bool is_settled =
                likelihood_greatest_score(likelihood, descent->direction) < SEPARATED_STEP;
            /* The last step gains too little to check, but doubles the correct digits. */
            vector_add(descent->here.coefficients, is_settled, descent->direction, size);
            *ending = is_settled || likelihood->penalty > 0 ? ENDED_AT_MINIMUM : ENDED_SEPARATED;
            break;
        }
        TRY(take_step(descent, &has_moved));
    }
    return ASSAY_OK;
}

/* The latest steps and what each did to the gradient, in rings. */
typedef struct LbfgsHistory {
    double *moves;
    double *changes;
    double curvatures[REMEMBERED]; /* move . change */
    size_t count;                  /* ever stored */
} LbfgsHistory;

static void remember_step(const Descent *descent, LbfgsHistory *history) {
    const size_t size = descent->size;
    const size_t slot = history->count % REMEMBERED;
    double *move = history->moves + slot * size;
    double *change = history->changes + slot * size;
    for (size_t index = 0; index < size; index++) {
        move[index] = descent->here.coefficients[index] - descent->before.coefficients[index];
        change[index] = descent->here.gradient[index] - descent->before.gradient[index];
    }
    history->curvatures[slot] = vector_dot(move, change, size);
    /* The loss is convex, so only rounding makes a curvature negative: start afresh. */
    history->count = history->curvatures[slot] > 0 ? history->count + 1 : 0;
}

static void point_by_memory(Descent *descent, const LbfgsHistory *history) {
    const size_t size = descent->size;
    const size_t first = history->count > REMEMBERED ? history->count - REMEMBERED : 0;
    double *direction = descent->direction;
    double shares[REMEMBERED];
    double scale = 1;
    point_downhill(descent);
    for (size_t step = history->count; step-- > first;) {
        const size_t slot = step % REMEMBERED;
        const double *change = history->changes + slot * size;
        shares[slot] =
            vector_dot(history->moves + slot * size, direction, size) / history->curvatures[slot];
        vector_add(direction, -shares[slot], change, size);
        if (step + 1 == history->count) {
            scale = history->curvatures[slot] / vector_dot(change, change, size);
        }
    }
    for (size_t index = 0; index < size; index++) {
        direction[index] *= scale;
    }
    for (size_t step = first; step < history->count; step++) {
        const size_t slot = step % REMEMBERED;
        const double back =
            vector_dot(history->changes + slot * size, direction, size) / history->curvatures[slot];
        vector_add(direction, shares[slot] - back, history->moves + slot * size, size);
    }
}

static Status run_lbfgs(Descent *descent, Ending *ending) {
    LbfgsHistory history = {0};
    NEW_UNSET(descent->context->arena, history.moves, REMEMBERED * descent->size);
    NEW_UNSET(descent->context->arena, history.changes, REMEMBERED * descent->size);
    for (size_t step = 0; step < MAX_LBFGS_STEPS; step++) {
        point_by_memory(descent, &history);
        if (promised_gain(descent) < LBFGS_TOLERANCE) {
            *ending = ENDED_AT_MINIMUM;
            break;
        }
        bool has_moved = false;
        TRY(take_step(descent, &has_moved));
        if (!has_moved) {
            *ending = promised_gain(descent) < NEWTON_TOLERANCE ? ENDED_AT_MINIMUM : ENDED_EARLY;
            break;
        }
        remember_step(descent, &history);
    }
    return ASSAY_OK;
}

Status minimise(Context *context, const Likelihood *likelihood, double *coefficients,
                Ending *ending) {
    const size_t size = likelihood->size;
    Descent descent = {.context = context, .likelihood = likelihood, .size = size};
    NEW(context->arena, descent.here.coefficients, size);
    NEW(context->arena, descent.here.gradient, size);
    NEW(context->arena, descent.before.coefficients, size);
    NEW(context->arena, descent.before.gradient, size);
    NEW(context->arena, descent.direction, size);
    memcpy(descent.here.coefficients, coefficients, size * sizeof *coefficients);
    TRY(likelihood_evaluate(context, likelihood, &descent.here));
    *ending = ENDED_EARLY;
    const size_t most = likelihood->penalty > 0 ? MAX_NEWTON_PENALISED : MAX_NEWTON_UNPENALISED;
    TRY(size <= most ? run_newton(&descent, ending) : run_lbfgs(&descent, ending));
    if (likelihood->penalty == 0 && (size > most || *ending == ENDED_EARLY) &&
        likelihood_greatest_score(likelihood, descent.here.coefficients) > SEPARATED_SCORE) {
        *ending = ENDED_SEPARATED;
    }
    memcpy(coefficients, descent.here.coefficients, size * sizeof *coefficients);
    return ASSAY_OK;
}

typedef struct HessianInversion {
    double *hessian;
    double *inverse;
    size_t size;
    bool is_done;
} HessianInversion;

static void invert_hessian(void *arguments) {
    HessianInversion *job = arguments;
    const lapack_int size = (lapack_int)job->size;
    job->is_done = factor_hessian(job->hessian, job->size, job->inverse);
    if (job->is_done) {
        LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', size, job->inverse, size);
    }
}

/* trace((H + P)^-1 H) = size - trace((H + P)^-1 P), where P is the penalties' part of the Hessian.
 * The penalty on the intercepts' sum takes exactly 1. */
Status effective_parameters(Context *context, const Likelihood *likelihood,
                            const double *coefficients, double *count) {
    const size_t size = likelihood->size;
    *count = 0;
    if (size > MAX_INVERTED) {
        return ASSAY_OK;
    }
    HessianInversion job = {.size = size};
    NEW_UNSET(context->arena, job.hessian, size * size);
    NEW_UNSET(context->arena, job.inverse, size * size);
    TRY(likelihood_hessian(context, likelihood, coefficients, job.hessian));
    TRY(foreign_call(context, invert_hessian, &job));
    if (job.is_done) {
        *count = (double)size - (likelihood->equation_count == likelihood->class_count);
        for (size_t index = 0; index < size; index++) {
            const bool is_intercept = index % (likelihood->design->width + 1) == 0;
            *count -= is_intercept ? 0 : likelihood->penalty * job.inverse[index * size + index];
        }
    }
    return ASSAY_OK;
}
