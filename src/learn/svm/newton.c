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
#include "base/processor.h"
#include "learn/linear/vectors.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 1000, MAX_TRIALS = 60, PENALTY_GROWTH = 4, BLOCK_ROWS = 256 };

static const double TOLERANCE = 1e-4; /* of a target or an output */
static const double FIRST_PENALTY = 0.25;
static const double ROUND_SHARE = 0.1;   /* of the targets' error: a step that ends a round */
static const double RIDGE = 1e-13;       /* relative, against rounding */
static const double BIAS_DAMPING = 1e-3; /* in rows, for when none gives the bias curvature */

typedef struct Newton {
    const SvmProblem *problem;
    double penalty; /* for each unit of weight */
    double mean_weight;

    /* By example. */
    double *least;
    double *greatest;
    double *anchors;
    double *outputs;
    double *changes;      /* of the outputs, in a whole step */
    double *coefficients; /* this and the next two are at the point last evaluated */
    double *curvatures;   /* p where the coefficient moves with the output, else 0 */
    double *responses;    /* the curvature times the change */
    double *summed;       /* the coefficients that `sums` holds */

    /* By column, and then for the bias. */
    size_t order;
    double *position;
    double *sums; /* of c_i (x_i, 1) */
    double *direction;
    double *hessian;
    double *block; /* rows that are yet to be added to it */
} Newton;

KERNEL double clamp(double value, double least, double greatest) {
    const double raised = value > least ? value : least;
    return raised < greatest ? raised : greatest;
}

KERNEL void evaluate_into(const Newton *newton, double length, double *restrict coefficients,
                          double *restrict curvatures, double *restrict responses) {
    const Newton own = *newton;
    const SvmProblem problem = *own.problem;
    for (size_t index = 0; index < problem.points.count; index++) {
        const double penalty = own.penalty * problem.weights[index];
        const double slack = penalty * problem.epsilon;
        const double output = own.outputs[index] + length * own.changes[index];
        const double pulled = own.anchors[index] + penalty * (problem.targets[index] - output);
        const double shrunk = pulled - clamp(pulled, -slack, slack);
        coefficients[index] = clamp(shrunk, own.least[index], own.greatest[index]);
        curvatures[index] = (coefficients[index] == shrunk) & (shrunk != 0) ? penalty : 0;
    }
    for (size_t index = 0; index < problem.points.count; index++) {
        responses[index] = curvatures[index] * own.changes[index];
    }
}

/* At this share of a whole step. */
KERNEL void evaluate_all(const Newton *newton, double length) {
    evaluate_into(newton, length, newton->coefficients, newton->curvatures, newton->responses);
}

DISPATCH(evaluate, evaluate_all, (const Newton *newton, double length), (newton, length))

static Status add_block(Context *context, const Newton *newton, size_t rows) {
    return matrix_gram(context, 1, matrix_by_rows(newton->block, rows, newton->order), 1,
                       matrix_by_columns(newton->hessian, newton->order, newton->order));
}

/* Brings the sums up to date. The Hessian is the identity for the slopes,
 * plus p x x' for each example that curves. */
static Status differentiate(Context *context, Newton *newton) {
    const SvmProblem *problem = newton->problem;
    const size_t width = problem->points.width;
    size_t rows = 0;
    memset(newton->hessian, 0, newton->order * newton->order * sizeof *newton->hessian);
    for (size_t example = 0; example < problem->points.count; example++) {
        const double *point = point_at(&problem->points, example);
        const double gain = newton->coefficients[example] - newton->summed[example];
        if (gain != 0) {
            vector_add(newton->sums, gain, point, width);
            newton->sums[width] += gain;
            newton->summed[example] = newton->coefficients[example];
        }
        if (newton->curvatures[example] > 0) {
            double *row = newton->block + rows++ * newton->order;
            const double root = sqrt(newton->curvatures[example]);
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
        *diagonal += RIDGE * *diagonal +
                     (place < width ? 1 : BIAS_DAMPING * newton->penalty * newton->mean_weight);
        newton->direction[place] =
            newton->sums[place] - (place < width ? newton->position[place] : 0);
    }
    return ASSAY_OK;
}

/* A step after which the slope has all but gone, yet not turned: by Newton's method, or bisection.
 * It is the point last evaluated. */
static double search_line(const Newton *newton, double first_slope) {
    const size_t count = newton->problem->points.count;
    const double square = vector_dot(newton->direction, newton->direction, newton->order - 1);
    const double along = vector_dot(newton->position, newton->direction, newton->order - 1);
    const double goal = first_slope / 10;
    double low = 0;
    double high = INFINITY;
    double length = 1;
    for (int trial = 0; trial < MAX_TRIALS && first_slope < 0; trial++) {
        evaluate(newton, length);
        const double slope =
            along + length * square - vector_dot(newton->coefficients, newton->changes, count);
        if (slope >= 2 * goal && slope <= -goal * TOLERANCE) {
            return length;
        }
        *(slope < goal ? &low : &high) = length;
        length -= (slope - goal) / (square + vector_dot(newton->responses, newton->changes, count));
        if (!(length > low && length < high)) {
            length = isinf(high) ? PENALTY_GROWTH * low : (low + high) / 2;
        }
    }
    evaluate(newton, low);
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
        newton->changes[example] = change;
        farthest = size > farthest ? size : farthest;
    }
    const double length = search_line(newton, slope);
    vector_add(newton->position, length, newton->direction, newton->order);
    vector_add(newton->outputs, length, newton->changes, problem->points.count);
    *reach = farthest;
    return ASSAY_OK;
}

/* The most by which the targets would have to move. */
static double target_error(const Newton *newton) {
    const double *weights = newton->problem->weights;
    double greatest = 0;
    for (size_t example = 0; example < newton->problem->points.count; example++) {
        const double moved = fabs(newton->coefficients[example] - newton->anchors[example]);
        if (moved > greatest * weights[example]) {
            greatest = moved / weights[example];
        }
    }
    return greatest / newton->penalty;
}

static Status open_newton(Arena *arena, Newton *newton) {
    const SvmProblem *problem = newton->problem;
    const size_t count = problem->points.count;
    double **const arrays[] = {&newton->least,     &newton->greatest,     &newton->anchors,
                               &newton->changes,   &newton->coefficients, &newton->curvatures,
                               &newton->responses, &newton->summed};
    for (size_t index = 0; index < COUNT_OF(arrays); index++) {
        NEW(arena, *arrays[index], count);
    }
    NEW(arena, newton->position, newton->order);
    NEW(arena, newton->sums, newton->order);
    NEW_UNSET(arena, newton->direction, newton->order);
    NEW_UNSET(arena, newton->hessian, newton->order * newton->order);
    NEW_UNSET(arena, newton->block, BLOCK_ROWS * newton->order);
    newton->penalty = FIRST_PENALTY * fmin(problem->cost, 1);
    for (size_t example = 0; example < count; example++) {
        newton->least[example] = least_coefficient(problem, example);
        newton->greatest[example] = greatest_coefficient(problem, example);
        newton->mean_weight += problem->weights[example] / (double)count;
    }
    return ASSAY_OK;
}

Status solve_by_newton(Context *context, const SvmProblem *problem, Solution *solution) {
    const size_t width = problem->points.width;
    Newton newton = {.problem = problem, .order = width + 1, .outputs = solution->outputs};
    TRY(open_newton(context->arena, &newton));
    memset(solution->outputs, 0, problem->points.count * sizeof *solution->outputs);
    evaluate(&newton, 0);
    double reach = 0;
    for (int step = 0; step < MAX_STEPS && !solution->has_converged && !isnan(reach); step++) {
        TRY(take_step(context, &newton, &reach));
        const double error = target_error(&newton);
        solution->has_converged = error <= TOLERANCE && reach <= TOLERANCE;
        if (reach <= ROUND_SHARE * error) {
            memcpy(newton.anchors, newton.coefficients,
                   problem->points.count * sizeof *newton.anchors);
            newton.penalty *= PENALTY_GROWTH;
            evaluate(&newton, 0);
        }
    }
    memcpy(solution->coefficients, newton.position, width * sizeof *newton.position);
    solution->bias = newton.position[width];
    return ASSAY_OK;
}
