/* BLIS is linked from its serial archive, with every name private. So it starts no thread, adds
 * nothing to the command's start, and cannot clash with a BLAS that the host has loaded. */
#include "base/matrix.h"

#include "base/foreign.h"

#include <lapacke.h>

#define lsame_ blis_lsame /* which the two headers declare differently */
#include <blis.h>

/* Up to this order, LAPACK's blocked factoring spends longer in calls than in arithmetic. */
enum { MAX_UNBLOCKED_ORDER = 160 };

#define SIZES(a) (dim_t)(a).rows, (dim_t)(a).columns
#define CELLS(a) (double *)(a).cells, (inc_t)(a).row_step, (inc_t)(a).column_step

typedef struct Product {
    double alpha;
    Matrix a;
    Matrix b;
    double beta;
    Matrix c;
} Product;

static void multiply(void *arguments) {
    Product *job = arguments;
    bli_dgemm(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, SIZES(job->c), (dim_t)job->a.columns,
              &job->alpha, CELLS(job->a), CELLS(job->b), &job->beta, CELLS(job->c));
}

static void multiply_by_own_transpose(void *arguments) {
    Product *job = arguments;
    bli_dsyrk(BLIS_UPPER, BLIS_NO_TRANSPOSE, SIZES(job->a), &job->alpha, CELLS(job->a), &job->beta,
              CELLS(job->c));
}

Status matrix_multiply(Context *context, double alpha, Matrix a, Matrix b, double beta, Matrix c) {
    TRY(progress_poll(context));
    return foreign_call(context, multiply, &(Product){alpha, a, b, beta, c});
}

Status matrix_gram(Context *context, double alpha, Matrix a, double beta, Matrix c) {
    TRY(progress_poll(context));
    return foreign_call(context, multiply_by_own_transpose,
                        &(Product){alpha, matrix_transposed(a), a, beta, c});
}

typedef struct Factoring {
    double *cells;
    lapack_int order;
    lapack_int step;
    lapack_int failure;
} Factoring;

static void factor(void *arguments) {
    Factoring *job = arguments;
    if (job->order <= MAX_UNBLOCKED_ORDER) {
        LAPACK_dpotf2("U", &job->order, job->cells, &job->step, &job->failure);
    } else {
        LAPACK_dpotrf("U", &job->order, job->cells, &job->step, &job->failure);
    }
}

Status cholesky_factor(Context *context, double *cells, size_t order, size_t step,
                       bool *is_definite) {
    Factoring job = {.order = (lapack_int)order, .step = (lapack_int)step};
    job.cells = cells;
    TRY(order == 0 ? ASSAY_OK : foreign_call(context, factor, &job));
    *is_definite = job.failure == 0;
    return ASSAY_OK;
}

static void invert(void *arguments) {
    Factoring *job = arguments;
    LAPACK_dtrtri("U", "N", &job->order, job->cells, &job->step, &job->failure);
}

Status triangle_invert(Context *context, double *triangle, size_t order, size_t step) {
    Factoring job = {.order = (lapack_int)order, .step = (lapack_int)step};
    job.cells = triangle;
    return order == 0 ? ASSAY_OK : foreign_call(context, invert, &job);
}

typedef struct Substitution {
    Matrix triangle;
    trans_t side;
    const void *values;
} Substitution;

static void substitute(void *arguments) {
    const Substitution *job = arguments;
    bli_dtrsv(BLIS_UPPER, job->side, BLIS_NONUNIT_DIAG, (dim_t)job->triangle.rows, &(double){1},
              CELLS(job->triangle), (void *)job->values, 1);
}

Status triangle_solve(Context *context, const double *triangle, size_t order, size_t step,
                      double *values) {
    Substitution job = {{triangle, order, order, 1, step}, BLIS_NO_TRANSPOSE, values};
    return foreign_call(context, substitute, &job);
}

Status cholesky_solve(Context *context, const double *factor, size_t order, size_t step,
                      double *values) {
    Substitution job = {{factor, order, order, 1, step}, BLIS_TRANSPOSE, values};
    TRY(progress_poll(context));
    TRY(foreign_call(context, substitute, &job));
    return triangle_solve(context, factor, order, step, values);
}
