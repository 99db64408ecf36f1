/* Least squares by a triangle R. It is the Cholesky factor of X'X where that loses few digits, and
 * otherwise from a QR decomposition. Either takes the rows block by block, in little memory. */
#include "learn/linear/system.h"

#include "base/foreign.h"
#include "base/matrix.h"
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

/* Of the inverse of X'X, whose diagonal is at most 1. The coefficients' relative error is about
 * 1e-16 times that norm. */
static const double MAX_INVERSE_NORM = 1e7;

/* LAPACK works on panels of this many columns, and repays its calls from a few panels up. */
enum { PANEL_WIDTH = 16, MIN_PANELLED_SIZE = 96 };

/* Updates the triangle of a QR decomposition with more rows, by one Householder reflection for each
 * column (Golub and Van Loan, section 6.5). This is LAPACK's dtpqrt, for few columns. */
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

/* The rows that a triangle is made of: a design's or, where those are too few, the columns of their
 * system. */
typedef struct Triangulation {
    const Design *design;
    const DesignColumn *target;
    const System *wide;
    size_t count;
    size_t size;
    size_t order; /* the columns that are solved for, and so penalised: all but a target */
    double penalty;
    double *triangle;
    double *block;
    size_t height; /* of the block */
    double *work;  /* for LAPACK: two panels */
    lapack_int *integers;
    double inverse_norm;
} Triangulation;

static void fill_block(const Design *design, const DesignColumn *target, size_t start,
                       size_t height, double *roots, double *block) {
    double *last = block + design->width * height;
    design_fill_block(design, design->rows + start, height, block);
    memset(last, 0, height * sizeof *block);
    if (target != NULL) {
        design_fill_column(target, design->rows + start, height, 1, last);
    }
    for (size_t row = 0; row < height; row++) {
        roots[row] = sqrt(design->weights[start + row] / design->total_weight);
    }
    for (double *values = block; values <= last; values += height) {
        vector_multiply(values, roots, values, height);
    }
}

static void load_block(Triangulation *job, size_t start) {
    job->height = block_height(start, job->count);
    if (job->wide == NULL) {
        fill_block(job->design, job->target, start, job->height, (double[BLOCK_HEIGHT]){0},
                   job->block);
        return;
    }
    for (size_t column = 0; column < job->size; column++) {
        for (size_t row = 0; row < job->height; row++) {
            job->block[column * job->height + row] = system_column(job->wide, start + row)[column];
        }
    }
}

static void estimate_inverse_norm(void *arguments) {
    Triangulation *job = arguments;
    double reciprocal = 0;
    LAPACKE_dpocon_work(LAPACK_COL_MAJOR, 'U', (lapack_int)job->order, job->triangle,
                        (lapack_int)job->size, 1, &reciprocal, job->work, job->integers);
    job->inverse_norm = 1 / reciprocal;
}

/* The target's square is raised by 1 meanwhile, so that a perfect fit is not taken for a failure.
 */
static Status factor_gram(Context *context, Triangulation *job, bool *is_accurate) {
    const size_t size = job->size;
    const double *products = job->wide == NULL ? job->design->products : NULL;
    if (products != NULL) {
        memcpy(job->triangle, products, size * size * sizeof *products);
    }
    for (size_t start = 0; products == NULL && start < job->count; start += BLOCK_HEIGHT) {
        load_block(job, start);
        TRY(block_add_gram(context, (Block){job->block, job->height, size}, 1, job->triangle,
                           size));
    }
    double greatest = 1;
    for (size_t index = 0; index < size; index++) {
        greatest = fmax(greatest, job->triangle[index * size + index]);
        job->triangle[index * size + index] += index < job->order ? job->penalty : 1;
    }
    TRY(cholesky_factor(context, job->triangle, size, size, is_accurate));
    if (*is_accurate) {
        TRY(foreign_call(context, estimate_inverse_norm, job));
        *is_accurate = job->inverse_norm * greatest < MAX_INVERSE_NORM;
    }
    if (job->order < size) {
        double *residual = &job->triangle[size * size - 1];
        *residual = sqrt(fmax(0, *residual * *residual - 1));
    }
    return ASSAY_OK;
}

static void fold_panels(void *arguments) {
    const Triangulation *job = arguments;
    const lapack_int size = (lapack_int)job->size;
    const lapack_int height = (lapack_int)job->height;
    LAPACKE_dtpqrt_work(LAPACK_COL_MAJOR, height, size, 0, PANEL_WIDTH, job->triangle, size,
                        job->block, height, job->work, PANEL_WIDTH,
                        job->work + PANEL_WIDTH * job->size);
}

/* Fills a zeroed triangle with the R for which R'R = M'M + penalty I. */
static Status triangulate(Context *context, Triangulation job) {
    const size_t size = job.size;
    const ArenaMark mark = arena_mark(context->arena);
    TRY(block_allocate(context->arena, block_height(0, job.count) * size, &job.block));
    NEW_UNSET(context->arena, job.work, size * 2 * PANEL_WIDTH);
    NEW_UNSET(context->arena, job.integers, size);
    bool is_done = false;
    TRY(gram_pays(job.count, size) ? factor_gram(context, &job, &is_done) : ASSAY_OK);
    for (size_t column = 0; !is_done && column < size; column++) {
        memset(job.triangle + column * size, 0, size * sizeof *job.triangle);
        job.triangle[column * size + column] = column < job.order ? sqrt(job.penalty) : 0;
    }
    for (size_t start = 0; !is_done && start < job.count; start += BLOCK_HEIGHT) {
        load_block(&job, start);
        TRY(size < MIN_PANELLED_SIZE ? fold_rows(context, job.triangle, size, job.block, job.height)
                                     : foreign_call(context, fold_panels, &job));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status system_build(Context *context, const Design *design, const DesignColumn *target,
                    double penalty, System *system) {
    const size_t size = design->width + 1;
    *system = (System){NULL, design->count < size ? design->count : size, design->width,
                       penalty >= MIN_PENALTY ? penalty : 0};
    NEW(context->arena, system->cells, system->height * size);
    if (design->count < size) {
        double *roots = NULL;
        NEW_UNSET(context->arena, roots, design->count);
        fill_block(design, target, 0, design->count, roots, system->cells);
        return ASSAY_OK;
    }
    return triangulate(context, (Triangulation){.design = design,
                                                .target = target,
                                                .count = design->count,
                                                .size = size,
                                                .order = design->width,
                                                .penalty = system->penalty,
                                                .triangle = system->cells});
}

static bool is_plainly_of_full_rank(const System *system) {
    bool is_full = system->height > system->width;
    for (size_t column = 0; is_full && column < system->width; column++) {
        const double *values = system_column(system, column);
        is_full = fabs(values[column]) > RANK_TOLERANCE * sqrt(vector_dot(values, values, column));
    }
    return is_full;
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
    const size_t rows_of_work = 40; /* LAPACK's panel, and a few more */
    Shortest job = {
        .system = system, .solution = solution, .work_size = rows_of_work * (system->width + 1)};
    NEW(context->arena, job.pivots, system->width);
    NEW(context->arena, job.work, job.work_size);
    return foreign_call(context, decompose_orthogonally, &job);
}

/* With fewer rows than columns, b = X'(XX' + penalty I)^-1 y is the smaller problem. */
static Status solve_dual(Context *context, const System *system, double *triangle,
                         double *coefficients) {
    const size_t size = system->height;
    TRY(triangulate(context, (Triangulation){.wide = system,
                                             .count = system->width,
                                             .size = size,
                                             .order = size,
                                             .penalty = system->penalty,
                                             .triangle = triangle}));
    double *duals = system_column(system, system->width);
    TRY(cholesky_solve(context, triangle, size, size, duals));
    for (size_t column = 0; column < system->width; column++) {
        coefficients[column] = vector_dot(system_column(system, column), duals, size);
    }
    return ASSAY_OK;
}

static Status solve_ridge(Context *context, const System *system, Solution *solution) {
    const size_t size = system->height;
    const size_t order = size <= system->width ? size : system->width;
    double *triangle = system->cells;
    if (order == size) {
        NEW(context->arena, triangle, size * size);
        TRY(solve_dual(context, system, triangle, solution->coefficients));
    } else {
        TRY(triangle_solve(context, triangle, order, size, solution->coefficients));
    }
    /* The hat matrix has trace order - penalty trace((R'R)^-1). */
    TRY(triangle_invert(context, triangle, order, size));
    solution->df =
        fmax(0, (double)order - system->penalty * vector_dot(triangle, triangle, order * size));
    return ASSAY_OK;
}

Status system_solve(Context *context, System *system, Solution *solution) {
    const size_t width = system->width;
    NEW(context->arena, solution->coefficients, width + 1);
    NEW(context->arena, solution->is_independent, width);
    memcpy(solution->coefficients, system_column(system, width), system->height * sizeof(double));
    if (system->penalty > 0) {
        return solve_ridge(context, system, solution);
    }
    if (!is_plainly_of_full_rank(system)) {
        return solve_shortest(context, system, solution);
    }
    memset(solution->is_independent, true, width);
    solution->df = (double)width;
    return triangle_solve(context, system->cells, width, system->height, solution->coefficients);
}
