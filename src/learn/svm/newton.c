/* The linear kernel's solver for few columns: the augmented Lagrangian method, with semismooth
 * Newton steps. Unlike coordinate descent, it is hardly slowed by a high cost or by classes that
 * overlap.
 *
 * Around the last round's coefficients a, and with a penalty p, an output f gives the coefficient
 *     c(f) = a + p (t - f), moved towards 0 by p epsilon, and held within its bounds.
 * A round finds the slopes w and the bias for which w = sum_i c_i x_i and sum_i c_i = 0, as the
 * least point of a convex, piecewise quadratic function. That is the exact optimum for targets that
 * are off by (c - a) / p. The next round has a = c, and a higher penalty. */
#include "learn/svm/solver.h"

#include "base/matrix.h"
#include "learn/linear/vectors.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 1000, MAX_TRIALS = 60, PENALTY_GROWTH = 4, BLOCK_ROWS = 256 };

static const double TOLERANCE = 1e-4; /* of a target or an output */
static const double FIRST_PENALTY = 0.25;
static const double ROUND_SHARE = 0.1;   /* of the targets' error: a step that ends a round */
static const double RIDGE = 1e-13;       /* relative, against rounding */
static const double BIAS_DAMPING = 1e-3; /* in rows, for when none gives the bias curvature */

typedef struct Term {
    double least;
    double greatest;
    double penalty;
    double anchor;      /* a */
    double coefficient; /* c */
    double change;      /* of its output, in a whole step */
} Term;

/* Vectors have a place for each column, and then one for the bias. */
typedef struct Newton {
    const SvmProblem *problem;
    size_t order;
    Term *terms; /* by example */
    double *outputs;
    double mean_penalty;
    double *position;
    double *sums; /* of c_i (x_i, 1) */
    double *direction;
    double *hessian;
    double *block; /* rows that are yet to be added to it */
} Newton;

static double clamp(double value, double least, double greatest) {
    const double raised = value > least ? value : least;
    return raised < greatest ? raised : greatest;
}

/* `curves` is whether the coefficient moves with the output. */
static inline double coefficient_at(const SvmProblem *problem, const Term *term, double residual,
                                    bool *curves) {
    const double slack = term->penalty * problem->epsilon;
    const double pulled = term->anchor + term->penalty * residual;
    const double shrunk = pulled - clamp(pulled, -slack, slack);
    const double held = clamp(shrunk, term->least, term->greatest);
    *curves = (held == shrunk) & (shrunk != 0);
    return held;
}

static Status add_block(Context *context, const Newton *newton, size_t rows) {
    return matrix_gram(context, 1, matrix_by_rows(newton->block, rows, newton->order), 1,
                       matrix_by_columns(newton->hessian, newton->order, newton->order));
}

/* Brings the coefficients and their sums up to date. The Hessian is the identity for the slopes,
 * plus p x x' for each example that curves. */
static Status differentiate(Context *context, Newton *newton) {
    const SvmProblem *problem = newton->problem;
    const size_t width = problem->points.width;
    size_t rows = 0;
    memset(newton->hessian, 0, newton->order * newton->order * sizeof *newton->hessian);
    for (size_t example = 0; example < problem->points.count; example++) {
        Term *term = &newton->terms[example];
        const double *point = point_at(&problem->points, example);
        bool curves = false;
        const double coefficient = coefficient_at(
            problem, term, problem->targets[example] - newton->outputs[example], &curves);
        if (coefficient != term->coefficient) {
            vector_add(newton->sums, coefficient - term->coefficient, point, width);
            newton->sums[width] += coefficient - term->coefficient;
            term->coefficient = coefficient;
        }
        if (curves) {
            double *row = newton->block + rows++ * newton->order;
            const double root = sqrt(term->penalty);
            memset(row, 0, width * sizeof *row);
            vector_add(row, root, point, width);
            row[width] = root;
        }
        if (rows == BLOCK_ROWS) {
            TRY(add_block(context, newton, rows));
            rows = 0;
        }
    }
    TRY(add_block(context, newton, rows));
    for (size_t place = 0; place <= width; place++) {
        double *diagonal = &newton->hessian[place * (newton->order + 1)];
        *diagonal += RIDGE * *diagonal + (place < width ? 1 : BIAS_DAMPING * newton->mean_penalty);
        newton->direction[place] =
            newton->sums[place] - (place < width ? newton->position[place] : 0);
    }
    return ASSAY_OK;
}

typedef struct Derivatives {
    double slope;
    double curvature;
} Derivatives;

static Derivatives derivatives_along(const Newton *newton, double length) {
    const SvmProblem *problem = newton->problem;
    const size_t width = problem->points.width;
    const double square = vector_dot(newton->direction, newton->direction, width);
    Derivatives found = {vector_dot(newton->position, newton->direction, width) + length * square,
                         square};
    for (size_t example = 0; example < problem->points.count; example++) {
        const Term *term = &newton->terms[example];
        const double output = newton->outputs[example] + length * term->change;
        bool curves = false;
        found.slope -= term->change *
                       coefficient_at(problem, term, problem->targets[example] - output, &curves);
        found.curvature += curves * term->penalty * term->change * term->change;
    }
    return found;
}

/* A step after which the slope has all but gone, yet not turned: by Newton's method, or bisection.
 */
static double search_line(const Newton *newton, double first_slope) {
    const double goal = first_slope / 10;
    double low = 0;
    double high = INFINITY;
    double length = 1;
    for (int trial = 0; trial < MAX_TRIALS && first_slope < 0; trial++) {
        const Derivatives found = derivatives_along(newton, length);
        if (found.slope >= 2 * goal && found.slope <= -goal * TOLERANCE) {
            return length;
        }
        *(found.slope < goal ? &low : &high) = length;
        length -= (found.slope - goal) / found.curvature;
        if (!(length > low && length < high)) {
            length = isinf(high) ? PENALTY_GROWTH * low : (low + high) / 2;
        }
    }
    return low;
}

/* `reach` is the most that a whole step moves an output, or NaN if rounding allows no step. */
static Status take_step(Context *context, Newton *newton, double *reach) {
    const SvmProblem *problem = newton->problem;
    const size_t width = problem->points.width;
    bool is_definite = false;
    TRY(differentiate(context, newton));
    TRY(cholesky_factor(context, newton->hessian, newton->order, newton->order, &is_definite));
    *reach = NAN;
    if (!is_definite) {
        return ASSAY_OK;
    }
    TRY(cholesky_solve(context, newton->hessian, newton->order, newton->order, newton->direction));
    const double slope = vector_dot(newton->position, newton->direction, width) -
                         vector_dot(newton->sums, newton->direction, newton->order);
    if (!isfinite(slope)) {
        return ASSAY_OK;
    }
    double farthest = 0;
    for (size_t example = 0; example < problem->points.count; example++) {
        const double change =
            newton->direction[width] +
            vector_dot(newton->direction, point_at(&problem->points, example), width);
        const double size = problem->weights[example] > 0 ? fabs(change) : 0;
        newton->terms[example].change = change;
        farthest = size > farthest ? size : farthest;
    }
    const double length = search_line(newton, slope);
    vector_add(newton->position, length, newton->direction, newton->order);
    for (size_t example = 0; example < problem->points.count; example++) {
        newton->outputs[example] += length * newton->terms[example].change;
    }
    *reach = farthest;
    return ASSAY_OK;
}

/* The most by which the targets would have to move. With `ends_round`, it starts the next. */
static double target_error(Newton *newton, bool ends_round) {
    const SvmProblem *problem = newton->problem;
    double greatest = 0;
    for (size_t example = 0; example < problem->points.count; example++) {
        Term *term = &newton->terms[example];
        const double coefficient = coefficient_at(
            problem, term, problem->targets[example] - newton->outputs[example], &(bool){false});
        if (fabs(coefficient - term->anchor) > greatest * term->penalty) {
            greatest = fabs(coefficient - term->anchor) / term->penalty;
        }
        if (ends_round) {
            term->anchor = coefficient;
            term->penalty *= PENALTY_GROWTH;
        }
    }
    newton->mean_penalty *= ends_round ? PENALTY_GROWTH : 1;
    return greatest;
}

static Status open_newton(Arena *arena, Newton *newton) {
    const SvmProblem *problem = newton->problem;
    const size_t count = problem->points.count;
    NEW_UNSET(arena, newton->terms, count);
    NEW(arena, newton->position, newton->order);
    NEW(arena, newton->sums, newton->order);
    NEW_UNSET(arena, newton->direction, newton->order);
    NEW_UNSET(arena, newton->hessian, newton->order * newton->order);
    NEW_UNSET(arena, newton->block, BLOCK_ROWS * newton->order);
    const double scale = FIRST_PENALTY * fmin(problem->cost, 1);
    for (size_t example = 0; example < count; example++) {
        newton->terms[example] = (Term){.least = least_coefficient(problem, example),
                                        .greatest = greatest_coefficient(problem, example),
                                        .penalty = scale * problem->weights[example]};
        newton->mean_penalty += newton->terms[example].penalty / (double)count;
    }
    return ASSAY_OK;
}

Status solve_by_newton(Context *context, const SvmProblem *problem, Solution *solution) {
    const size_t width = problem->points.width;
    Newton newton = {.problem = problem, .order = width + 1, .outputs = solution->outputs};
    TRY(open_newton(context->arena, &newton));
    memset(solution->outputs, 0, problem->points.count * sizeof *solution->outputs);
    double reach = 0;
    for (int step = 0; step < MAX_STEPS && !solution->has_converged && !isnan(reach); step++) {
        TRY(take_step(context, &newton, &reach));
        const double error = target_error(&newton, false);
        solution->has_converged = error <= TOLERANCE && reach <= TOLERANCE;
        if (reach <= ROUND_SHARE * error) {
            target_error(&newton, true);
        }
    }
    memcpy(solution->coefficients, newton.position, width * sizeof *newton.position);
    solution->bias = newton.position[width];
    return ASSAY_OK;
}
