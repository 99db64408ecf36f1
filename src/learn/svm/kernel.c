/* The RBF kernel, from |a - b|^2 = |a|^2 + |b|^2 - 2 a.b, and a cache of its rows. */
#include "learn/svm/kernel.h"

#include "base/matrix.h"
#include "base/parallel.h"
#include "base/processor.h"
#include "base/scalar.h"
#include "learn/linear/vectors.h"

#include <string.h>

enum {
    TILE = 256,  /* points of each side in one product, which then stays in the processor's cache */
    SPAN = 8192, /* columns in one thread's task */
    FEW_COLUMNS = 64, /* with which computing a value is quicker than looking it up */
    CACHE_BYTES = 200 << 20
};

/* Takes off more than rounding adds to a distance, so that equal points are 0 apart at any gamma.
 */
static const double NEARLY_ONE = 1 - 0x1p-46;

static const double FLAT_EXPONENT = 0.01;

Status points_measure(Arena *arena, Points *points) {
    double *squares = NULL;
    NEW_UNSET(arena, squares, points->count);
    for (size_t index = 0; index < points->count; index++) {
        const SparseBlock *sparse = points->sparse;
        const double *point =
            sparse == NULL ? point_at(points, index) : sparse->values + sparse->starts[index];
        const size_t length = sparse == NULL
                                  ? points->width
                                  : (size_t)(sparse->starts[index + 1] - sparse->starts[index]);
        squares[index] = vector_dot(point, point, length);
    }
    points->squares = squares;
    return ASSAY_OK;
}

Status points_select(Arena *arena, const Points *points, const int32_t *indices, size_t count,
                     Points *selected) {
    if (points->sparse != NULL) {
        *selected = *points;
        selected->count = count;
        TRY(sparse_select(arena, indices, count, &selected->sparse));
        return points_measure(arena, selected);
    }
    double *values = NULL;
    double *squares = NULL;
    NEW_UNSET(arena, values, count * points->width);
    NEW_UNSET(arena, squares, count);
    for (size_t place = 0; place < count; place++) {
        memcpy(values + place * points->width, point_at(points, (size_t)indices[place]),
               points->width * sizeof *values);
        squares[place] = points->squares[indices[place]];
    }
    *selected = (Points){values, squares, count, points->width, NULL};
    return ASSAY_OK;
}

/* Features are standardised, so a squared distance is about twice the width. */
float kernel_offset(double gamma, size_t width) {
    return gamma * (double)width < FLAT_EXPONENT ? 1 : 0;
}

/* e^-x less the offset. e^-x = 2^n e^r, where r is at most half of ln 2 in size, by Taylor's
 * series. x is first held between 0 and 64 through its bits, since comparing floats would stop the
 * loop from vectorising.
 */
KERNEL float decay(float x, float offset) {
    const int32_t bits_of_64 = 0x42800000;
    const float rounder = 0x1.8p23F + 127; /* a sum with it ends in the bits of 2^n's exponent */
    const float log2_e = 1.44269504F;
    const float ln2_high = 0x1.63p-1F; /* short enough for its multiples to be exact */
    const float ln2_low = -2.12194440e-4F;
    union {
        float number;
        int32_t bits;
        uint32_t unsigned_bits;
    } held = {x}, power;
    held.bits = held.bits < 0 ? 0 : held.bits;
    held.bits = held.bits > bits_of_64 ? bits_of_64 : held.bits;
    power.number = rounder - held.number * log2_e;
    const float n = power.number - rounder;
    const float r = (-held.number - n * ln2_high) - n * ln2_low;
    const float tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720 + r * (1.0F / 5040)));
    power.unsigned_bits <<= 23U;
    const float growth = r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * tail)));
    return (power.number - offset) + growth * power.number;
}

KERNEL void decay_all(double gamma, float offset, double own_square, const double *restrict squares,
                      const double *restrict doubled_products, size_t count,
                      float *restrict values) {
    for (size_t index = 0; index < count; index++) {
        const double distance =
            (own_square + squares[index]) * NEARLY_ONE - doubled_products[index];
        values[index] = decay((float)(gamma * distance), offset);
    }
}

DISPATCH(finish_row, decay_all,
         (double gamma, float offset, double own_square, const double *squares,
          const double *doubled_products, size_t count, float *values),
         (gamma, offset, own_square, squares, doubled_products, count, values))

/* Fills the columns from `first` up to `end`. */
static Status fill_rows(Context *context, double gamma, const Points *a, const Points *b,
                        size_t first, size_t end, float *const *rows) {
    const ArenaMark mark = arena_mark(context->arena);
    const float offset = kernel_offset(gamma, a->width);
    double *products = NULL;
    NEW_UNSET(context->arena, products, min_size(TILE, a->count) * min_size(TILE, end - first));
    for (size_t top = 0; top < a->count; top += TILE) {
        const size_t height = min_size(TILE, a->count - top);
        for (size_t left = first; left < end; left += TILE) {
            const size_t length = min_size(TILE, end - left);
            TRY(matrix_multiply(
                context, 2, matrix_by_rows(point_at(a, top), height, a->width),
                matrix_transposed(matrix_by_rows(point_at(b, left), length, b->width)), 0,
                matrix_by_rows(products, height, length)));
            for (size_t row = 0; row < height; row++) {
                finish_row(gamma, offset, a->squares[top + row], b->squares + left,
                           products + row * length, length, rows[top + row] + left);
            }
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status kernel_matrix(Context *context, double gamma, const Points *a, const Points *b,
                     size_t length, const float ***rows) {
    float *cells = NULL;
    float **starts = NULL;
    NEW_UNSET(context->arena, cells, a->count * length);
    NEW_UNSET(context->arena, starts, a->count);
    for (size_t row = 0; row < a->count; row++) {
        starts[row] = cells + row * length;
        memset(starts[row] + b->count, 0, (length - b->count) * sizeof *cells);
    }
    *rows = (const float **)starts;
    return fill_rows(context, gamma, a, b, 0, b->count, starts);
}

/* Four rows share each pass over the sums. */
KERNEL void add_rows(const float *const *rows, const double *factors, size_t count, size_t first,
                     size_t end, double *restrict sums) {
    for (; count >= 4; count -= 4, rows += 4, factors += 4) {
        for (size_t at = first; at < end; at++) {
            sums[at] += (factors[0] * (double)rows[0][at] + factors[1] * (double)rows[1][at]) +
                        (factors[2] * (double)rows[2][at] + factors[3] * (double)rows[3][at]);
        }
    }
    for (size_t row = 0; row < count; row++) {
        for (size_t at = first; at < end; at++) {
            sums[at] += factors[row] * (double)rows[row][at];
        }
    }
}

DISPATCH(add_rows_quickly, add_rows,
         (const float *const *rows, const double *factors, size_t count, size_t first, size_t end,
          double *sums),
         (rows, factors, count, first, end, sums))

void kernel_rows_add(const float *const *rows, const double *factors, size_t count, size_t first,
                     size_t end, double *sums) {
    add_rows_quickly(rows, factors, count, first, end, sums);
}

Status kernel_cache_open(Context *context, double gamma, const Points *points, size_t least_rows,
                         KernelCache *cache) {
    const size_t row_bytes = points->count * sizeof(float);
    size_t count = min_size(points->count, CACHE_BYTES / row_bytes);
    /* Leave room for the workers before this one, which may be asking at the same moment. */
    while (count > least_rows && !memory_has_room((context->worker + 2) * count * row_bytes)) {
        count /= 2;
    }
    count = count < least_rows ? least_rows : count;
    *cache = (KernelCache){.gamma = gamma, .points = points, .slot_count = count};
    NEW_UNSET(context->arena, cache->slots, count * points->count);
    NEW_UNSET(context->arena, cache->owners, count);
    NEW(context->arena, cache->last_use, count);
    NEW(context->arena, cache->rows, points->count);
    return ASSAY_OK;
}

Status kernel_cache_block(Context *context, const KernelCache *cache, const int32_t *indices,
                          size_t count, size_t length, const float ***rows) {
    int32_t *missing = NULL;
    size_t missing_count = 0;
    NEW_UNSET(context->arena, missing, count);
    NEW(context->arena, *rows, count);
    for (size_t place = 0; place < count; place++) {
        const float *whole = cache->rows[indices[place]];
        float *row = NULL;
        if (whole == NULL || cache->points->width <= FEW_COLUMNS) {
            missing[missing_count++] = indices[place];
            continue;
        }
        NEW(context->arena, row, length);
        for (size_t column = 0; column < count; column++) {
            row[column] = whole[indices[column]];
        }
        (*rows)[place] = row;
    }
    if (missing_count == 0) {
        return ASSAY_OK;
    }
    Points all;
    const float **computed = NULL;
    TRY(points_select(context->arena, cache->points, indices, count, &all));
    Points some = all;
    TRY(missing_count == count
            ? ASSAY_OK
            : points_select(context->arena, cache->points, missing, missing_count, &some));
    TRY(kernel_matrix(context, cache->gamma, &some, &all, length, &computed));
    for (size_t place = 0; place < count; place++) {
        (*rows)[place] = (*rows)[place] != NULL ? (*rows)[place] : *computed++;
    }
    return ASSAY_OK;
}

static float *take_slot(KernelCache *cache, int32_t point) {
    size_t slot = 0;
    do {
        slot = cache->next_slot++ % cache->slot_count;
    } while (cache->last_use[slot] == cache->calls);
    if (cache->last_use[slot] != 0) {
        cache->rows[cache->owners[slot]] = NULL;
    }
    cache->last_use[slot] = cache->calls;
    cache->owners[slot] = point;
    return cache->rows[point] = cache->slots + slot * cache->points->count;
}

typedef struct Addition {
    const KernelCache *cache;
    Points missing; /* those whose rows are not cached */
    float **missing_rows;
    const float **rows;
    const double *factors;
    size_t count;
    double *sums;
} Addition;

static Status add_span(Context *context, void *shared, size_t span) {
    const Addition *job = shared;
    const Points *points = job->cache->points;
    const size_t end = min_size((span + 1) * SPAN, points->count);
    TRY(fill_rows(context, job->cache->gamma, &job->missing, points, span * SPAN, end,
                  job->missing_rows));
    kernel_rows_add(job->rows, job->factors, job->count, span * SPAN, end, job->sums);
    return ASSAY_OK;
}

Status kernel_cache_add(Context *context, KernelCache *cache, const int32_t *indices,
                        const double *factors, size_t count, double *sums) {
    const ArenaMark mark = arena_mark(context->arena);
    const size_t length = cache->points->count;
    Addition job = {.cache = cache, .factors = factors, .count = count};
    int32_t *missing = NULL;
    size_t missing_count = 0;
    job.sums = sums;
    NEW_UNSET(context->arena, missing, count);
    NEW_UNSET(context->arena, job.missing_rows, count);
    NEW_UNSET(context->arena, job.rows, count);
    cache->calls++;
    for (size_t place = 0; place < count; place++) {
        const float *row = cache->rows[indices[place]];
        if (row != NULL) {
            cache->last_use[(size_t)(row - cache->slots) / length] = cache->calls;
        }
    }
    for (size_t place = 0; place < count; place++) {
        if (cache->rows[indices[place]] == NULL) {
            job.missing_rows[missing_count] = take_slot(cache, indices[place]);
            missing[missing_count++] = indices[place];
        }
        job.rows[place] = cache->rows[indices[place]];
    }
    TRY(points_select(context->arena, cache->points, missing, missing_count, &job.missing));
    TRY(length <= SPAN ? add_span(context, &job, 0)
                       : parallel_for(context, (length + SPAN - 1) / SPAN, add_span, &job));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
