/* The linear kernel's solver for many columns: LIBLINEAR's dual coordinate descent (Fan, Chang,
 * Hsieh, Wang and Lin 2008), which only this file sees. */
#include "learn/svm/solver.h"

#include "base/foreign.h"

#include <linear.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum { COPIES_OF_MEAN_WEIGHT = 4, AFFORDABLE_COPIES = 200000 };

static const double ROUNDING = 1e-6;        /* of one copy */
static const double CLASS_TOLERANCE = 1e-2; /* of an output */
static const double VALUE_TOLERANCE = 1e-3; /* a share of the first pass's violations */

static _Thread_local bool gave_up;

/* LIBLINEAR tells only by a message that it has given up. */
static void read_message(const char *text) {
    gave_up |= strstr(text, "max number of iterations") != NULL;
}

static void silence_liblinear(void) {
    set_print_string_function(read_message);
}

/* Each example's row: its cells by ascending index from 1, then `constant` at the index after the
 * last column's, then the index -1. Cells of 0 may be left out. */
static Status build_rows(Arena *arena, const Points *points, double constant,
                         struct feature_node **rows) {
    struct feature_node *cell = NULL;
    const SparseBlock *sparse = points->sparse;
    const size_t entries =
        sparse != NULL ? sparse_entry_count(sparse) : points->count * points->width;
    NEW_UNSET(arena, cell, entries + 2 * points->count);
    for (size_t example = 0; example < points->count; example++) {
        rows[example] = cell;
        if (sparse != NULL) {
            for (int64_t at = sparse->starts[example]; at < sparse->starts[example + 1]; at++) {
                *cell++ = (struct feature_node){sparse->columns[at] + 1, sparse->values[at]};
            }
        } else {
            for (size_t column = 0; column < points->width; column++) {
                *cell++ = (struct feature_node){(int)column + 1, point_at(points, example)[column]};
            }
        }
        *cell++ = (struct feature_node){(int)points->width + 1, constant};
        *cell++ = (struct feature_node){.index = -1};
    }
    return ASSAY_OK;
}

static bool divides_weights(const SvmProblem *problem, double unit) {
    const size_t count = problem->points.count;
    double copies = 0;
    for (size_t example = 0; example < count; example++) {
        if (fabs(remainder(problem->weights[example] / unit, 1)) > ROUNDING) {
            return false;
        }
        copies += problem->weights[example] / unit;
    }
    return copies <= fmax(AFFORDABLE_COPIES, COPIES_OF_MEAN_WEIGHT * (double)count);
}

/* LIBLINEAR has no row weights, so a row is repeated. This is the weight of one copy. */
static double choose_copy_weight(Context *context, const SvmProblem *problem) {
    double least = INFINITY;
    double total = 0;
    for (size_t example = 0; example < problem->points.count; example++) {
        least = problem->weights[example] > 0 ? fmin(least, problem->weights[example]) : least;
        total += problem->weights[example];
    }
    if (divides_weights(problem, least)) {
        return least;
    }
    if (least > ROUNDING && divides_weights(problem, 1)) {
        return 1;
    }
    add_note(context, NOTE_ROUNDED_WEIGHTS,
             "On this many features, the linear svm weighs a row by repeating it, so its weights "
             "were rounded to quarters of their mean. Its results may differ a little from an "
             "exact fit's; give small whole weights to avoid that.");
    return total / (COPIES_OF_MEAN_WEIGHT * (double)problem->points.count);
}

/* It rounds each class's running total, so that light rows keep their share and no class is lost.
 */
static Status repeat_rows(Arena *arena, const SvmProblem *problem, struct feature_node **rows,
                          double copy_weight, struct problem *posed) {
    size_t *copies = NULL;
    size_t total = 0;
    double owed[2] = {0, 0};
    bool has_copy[2] = {false, false};
    NEW(arena, copies, problem->points.count);
    for (size_t example = 0; example < problem->points.count; example++) {
        const bool side = !problem->has_values && problem->targets[example] > 0;
        if (problem->weights[example] > 0) {
            owed[side] += problem->weights[example] / copy_weight;
            total += copies[example] = (size_t)fmax(round(owed[side]), !has_copy[side]);
            owed[side] -= (double)copies[example];
            has_copy[side] = true;
        }
    }
    NEW_UNSET(arena, posed->y, total);
    TRY(allocated(posed->x = arena_allocate(arena, total, sizeof(struct feature_node *))));
    for (size_t example = 0; example < problem->points.count; example++) {
        for (size_t copy = 0; copy < copies[example]; copy++, posed->l++) {
            posed->x[posed->l] = rows[example];
            posed->y[posed->l] = problem->targets[example];
        }
    }
    return ASSAY_OK;
}

typedef struct SolverCall {
    struct problem posed;
    struct parameter parameter;
    struct feature_node **rows; /* by example */
    size_t count;
    Solution *solution;
} SolverCall;

static void solve(void *arguments) {
    const SolverCall *call = arguments;
    Solution *solution = call->solution;
    const size_t width = (size_t)call->posed.n - 1;
    gave_up = false;
    /* With the labels 1 and -1, LIBLINEAR's output is positive for 1 whichever comes first. */
    const struct model *solved = train(&call->posed, &call->parameter);
    solution->has_converged = !gave_up;
    memcpy(solution->coefficients, solved->w, width * sizeof *solved->w);
    solution->bias = solved->w[width] * call->posed.bias;
    for (size_t example = 0; example < call->count; example++) {
        predict_values(solved, call->rows[example], &solution->outputs[example]);
    }
}

/* LIBLINEAR's bias is the slope of a constant column, and is penalised as the others are. A
 * constant as large as a typical row is long makes that penalty about one row's worth, and slows it
 * little. */
static double choose_constant(const SvmProblem *problem) {
    double squares = 0;
    double total = 0;
    for (size_t example = 0; example < problem->points.count; example++) {
        squares += problem->weights[example] * problem->points.squares[example];
        total += problem->weights[example];
    }
    return sqrt(fmax(squares / total, 1));
}

Status solve_by_liblinear(Context *context, const SvmProblem *problem, Solution *solution) {
    static pthread_once_t silenced = PTHREAD_ONCE_INIT;
    pthread_once(&silenced, silence_liblinear);
    const double copy_weight = choose_copy_weight(context, problem);
    SolverCall call = {
        .posed = {.n = (int)problem->points.width + 1, .bias = choose_constant(problem)},
        .parameter = {.solver_type =
                          problem->has_values ? L2R_L1LOSS_SVR_DUAL : L2R_L1LOSS_SVC_DUAL,
                      .eps = problem->has_values ? VALUE_TOLERANCE : CLASS_TOLERANCE,
                      .C = problem->cost * copy_weight,
                      .p = problem->epsilon},
        .count = problem->points.count,
        .solution = solution};
    TRY(allocated(call.rows =
                      arena_allocate(context->arena, call.count, sizeof(struct feature_node *))));
    TRY(build_rows(context->arena, &problem->points, call.posed.bias, call.rows));
    TRY(repeat_rows(context->arena, problem, call.rows, copy_weight, &call.posed));
    return foreign_call(context, solve, &call);
}
