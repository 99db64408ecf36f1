/* Least squares. Rows are folded into a triangle block by block, which needs little memory;
 * LAPACK solves what is left. */
#include "learn/linear/system.h"

#include "base/foreign.h"
#include "learn/linear/vectors.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

/* A column is a combination of others if they leave less than this share of its length. */
static const double RANK_TOLERANCE = 1e-9;

/* A smaller penalty is lost in rounding, and its limit, the shortest solution, is used. */
static const double MIN_PENALTY = 1e-13;

/* Less than this is rounding error, which would only shrink on into denormal numbers. */
static const double MIN_SQUARES = 1e-200;

/* Updates the triangle of a QR decomposition with more rows, by one Householder reflection for each
 * column (Golub and Van Loan, section 6.5). This is LAPACK's dtpqrt, on faster loops. */
static Status fold_rows(Context *context, double *triangle, size_t size, double *block,
                        size_t height) {
    for (size_t pivot = 0; pivot < size; pivot++) {
        const double *tail = block + pivot * height;
        const double squares = vector_dot(tail, tail, height);
        if (squares < MIN_SQUARES) {
            continue;
        }
        TRY(progress_poll(context));
        double *diagonal = &triangle[pivot * size + pivot];
        const double length = -copysign(sqrt(*diagonal * *diagonal + squares), *diagonal);
        const double head = *diagonal - length;
        *diagonal = length;
        for (size_t column = pivot + 1; column < size; column++) {
            double *top = &triangle[column * size + pivot];
            double *rest = block + column * height;
            const double factor = (head * *top + vector_dot(tail, rest, height)) / (length * head);
            *top += factor * head;
            vector_add(rest, factor, tail, height);
        }
    }
    return ASSAY_OK;
}

static void fill_block(const Design *design, const DesignColumn *target, size_t start,
                       size_t height, double *roots, double *block) {
    for (size_t row = 0; row < height; row++) {
        roots[row] = sqrt(design->weights[start + row] / design->total_weight);
    }
    memset(block + design->width * height, 0, height * sizeof *block);
    for (size_t column = 0; column < design->width + (target != NULL); column++) {
        double *values = block + column * height;
        design_fill_column(column < design->width ? &design->columns[column] : target,
                           design->rows + start, height, 1, values);
        for (size_t row = 0; row < height; row++) {
            values[row] *= roots[row];
        }
    }
}

Status system_build(Context *context, const Design *design, const DesignColumn *target,
                    System *system) {
    const size_t size = design->width + 1;
    *system = (System){NULL, design->count < size ? design->count : size, design->width};
    double *roots = NULL;
    NEW(context->arena, system->cells, system->height * size);
    NEW_UNSET(context->arena, roots, system->height + BLOCK_HEIGHT);
    if (design->count < size) {
        fill_block(design, target, 0, design->count, roots, system->cells);
        return ASSAY_OK;
    }
    double *block = NULL;
    NEW_UNSET(context->arena, block, BLOCK_HEIGHT * size);
    for (size_t start = 0; start < design->count; start += BLOCK_HEIGHT) {
        const size_t height = block_height(start, design->count);
        fill_block(design, target, start, height, roots, block);
        TRY(fold_rows(context, system->cells, size, block, height));
    }
    return ASSAY_OK;
}

static bool is_plainly_of_full_rank(const System *system) {
    bool is_full = system->height > system->width;
    for (size_t column = 0; is_full && column < system->width; column++) {
        const double *values = system_column(system, column);
        is_full = fabs(values[column]) > RANK_TOLERANCE * sqrt(vector_dot(values, values, column));
    }
    return is_full;
}

/* Overwrites `values` with the solution of the leading `order` rows and columns of a triangle. */
static void substitute(const double *triangle, size_t size, size_t order, char transpose,
                       double *values) {
    LAPACKE_dtrtrs_work(LAPACK_COL_MAJOR, 'U', transpose, 'N', (lapack_int)order, 1, triangle,
                        (lapack_int)size, values, (lapack_int)size);
}

typedef struct Shortest {
    System *system;
    Solution *solution; /* the target is in its `coefficients` */
    lapack_int *pivots;
    double *work;
    size_t work_size;
} Shortest;

static void decompose_orthogonally(void *arguments) {
    const Shortest *job = arguments;
    const lapack_int height = (lapack_int)job->system->height;
    const lapack_int width = (lapack_int)job->system->width;
    lapack_int rank = 0;
    LAPACKE_dgelsy_work(LAPACK_COL_MAJOR, height, width, 1, job->system->cells, height,
                        job->solution->coefficients, width + 1, job->pivots, RANK_TOLERANCE, &rank,
                        job->work, (lapack_int)job->work_size);
    for (lapack_int place = 0; place < rank; place++) {
        job->solution->is_independent[job->pivots[place] - 1] = true;
    }
    job->solution->df = rank;
}

static Status solve_shortest(Context *context, System *system, Solution *solution) {
    Shortest job = {.system = system, .solution = solution, .work_size = 5 * (system->width + 1)};
    NEW(context->arena, job.pivots, system->width);
    NEW(context->arena, job.work, job.work_size);
    return foreign_call(context, decompose_orthogonally, &job);
}

/* The triangle R with R'R = M'M + penalty I, where M is the system or, if that is wider than it is
 * high, the transpose of its features. */
static Status penalised_triangle(Context *context, const System *system, double penalty,
                                 double *triangle) {
    const size_t size = system->height;
    const bool is_wide = size <= system->width;
    const size_t count = is_wide ? system->width : size;
    double *block = NULL;
    NEW_UNSET(context->arena, block, BLOCK_HEIGHT * size);
    for (size_t index = 0; index < size; index++) {
        triangle[index * size + index] = sqrt(penalty);
    }
    for (size_t start = 0; start < count; start += BLOCK_HEIGHT) {
        const size_t height = block_height(start, count);
        for (size_t column = 0; column < size; column++) {
            for (size_t row = 0; row < height; row++) {
                block[column * height + row] = is_wide ? system_column(system, start + row)[column]
                                                       : system_column(system, column)[start + row];
            }
        }
        TRY(fold_rows(context, triangle, size, block, height));
    }
    return ASSAY_OK;
}

typedef struct Inversion {
    double *triangle;
    size_t size;
    size_t order; /* of the leading part, which is inverted in place */
} Inversion;

static void invert_triangle(void *arguments) {
    const Inversion *job = arguments;
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', (lapack_int)job->order, job->triangle,
                        (lapack_int)job->size);
}

/* With fewer rows than columns, b = X'(XX' + penalty I)^-1 y is the smaller problem. */
static Status solve_ridge(Context *context, const System *system, double penalty,
                          Solution *solution) {
    const size_t size = system->height;
    const bool is_wide = size <= system->width;
    const size_t order = is_wide ? size : system->width;
    double *triangle = NULL;
    NEW(context->arena, triangle, size * size);
    TRY(penalised_triangle(context, system, penalty, triangle));
    if (is_wide) {
        double *duals = system_column(system, system->width);
        substitute(triangle, size, order, 'T', duals);
        substitute(triangle, size, order, 'N', duals);
        for (size_t column = 0; column < system->width; column++) {
            solution->coefficients[column] = vector_dot(system_column(system, column), duals, size);
        }
    } else {
        memcpy(solution->coefficients, triangle + order * size, order * sizeof *triangle);
        substitute(triangle, size, order, 'N', solution->coefficients);
    }
    /* The hat matrix has trace order - penalty trace((R'R)^-1). */
    TRY(foreign_call(context, invert_triangle, &(Inversion){triangle, size, order}));
    solution->df = fmax(0, (double)order - penalty * vector_dot(triangle, triangle, order * size));
    return ASSAY_OK;
}

Status system_solve(Context *context, System *system, double penalty, Solution *solution) {
    const size_t width = system->width;
    NEW(context->arena, solution->coefficients, width + 1);
    NEW(context->arena, solution->is_independent, width);
    if (penalty >= MIN_PENALTY) {
        return solve_ridge(context, system, penalty, solution);
    }
    memcpy(solution->coefficients, system_column(system, width), system->height * sizeof(double));
    if (!is_plainly_of_full_rank(system)) {
        return solve_shortest(context, system, solution);
    }
    substitute(system->cells, system->height, width, 'N', solution->coefficients);
    memset(solution->is_independent, true, width);
    solution->df = (double)width;
    return ASSAY_OK;
}
