/* Points rounded to a grid of small integers, and the kernels that compare them. */
#include "learn/knn/grid.h"

#include "base/processor.h"

#include <math.h>
#include <string.h>

/* Levels beyond these share columns, which only weakens the bound. */
enum { MAX_LEVEL_COLUMNS = 16 };

/* Twice a coordinate fits 16 bits, and twice a distance 32. */
static const double MAX_STEPS = 16000;
static const double MAX_GRID_DISTANCE = 0x1p29;

static size_t level_columns(const Axis *axis) {
    const size_t levels = axis->feature->level_count;
    return levels < MAX_LEVEL_COLUMNS ? levels : MAX_LEVEL_COLUMNS;
}

Grid grid_of(const Space *space) {
    size_t width = space->numeric_count;
    for (size_t index = space->numeric_count; index < space->count; index++) {
        width += level_columns(&space->axes[index]);
    }
    width = width == 0 ? 2 : width + width % 2;
    return (Grid){width, (width + GRID_LANES - 1) / GRID_LANES * GRID_LANES,
                  floor(fmin(MAX_STEPS, sqrt(MAX_GRID_DISTANCE / (double)width)))};
}

int32_t grid_round(const Grid *grid, const Space *space, const double *point, int16_t *cell) {
    size_t column = 0;
    for (; column < space->numeric_count; column++) {
        double place = (point[column] - space->axes[column].least) * space->scales[column];
        if (!(place >= 0 && place <= 1)) {
            place = isnan(place) ? 0.5 : place > 1;
        }
        cell[column] = (int16_t)(place * grid->steps + 0.5);
    }
    for (size_t index = space->numeric_count; index < space->count; index++) {
        const size_t columns = level_columns(&space->axes[index]);
        if (!isnan(point[index])) {
            cell[column + (size_t)point[index] % columns] = (int16_t)(grid->steps * M_SQRT1_2);
        }
        column += columns;
    }
    int32_t norm = 0;
    for (column = 0; column < grid->width; column++) {
        norm += cell[column] * cell[column];
    }
    return norm;
}

int32_t grid_limit(const Grid *grid, double radius) {
    /* The last step covers the rounding of doubles many times over. */
    const double root = grid->steps * sqrt(radius) + sqrt((double)grid->width) + 1;
    return (int32_t)(root * root < MAX_GRID_DISTANCE ? root * root : MAX_GRID_DISTANCE);
}

static uint64_t filter_portably(Tile tile, size_t width, const int16_t *factors, int32_t limit,
                                int32_t *scores) {
    memcpy(scores, tile.norms, TILE_ROWS * sizeof *scores);
    for (size_t column = 0; column < width; column += 2) {
        const int16_t *pairs = tile.pairs + column * TILE_ROWS;
        for (size_t row = 0; row < TILE_ROWS; row++) {
            scores[row] +=
                pairs[2 * row] * factors[column] + pairs[2 * row + 1] * factors[column + 1];
        }
    }
    uint64_t passed = 0;
    for (size_t row = 0; row < TILE_ROWS; row++) {
        passed |= (uint64_t)(scores[row] <= limit) << row;
    }
    return passed;
}

static int32_t box_distance_portably(const int16_t *box, size_t stride, const int16_t *cell) {
    int32_t sum = 0;
    for (size_t column = 0; column < stride; column++) {
        const int below = box[column] - cell[column];
        const int above = cell[column] - box[stride + column];
        const int gap = below > 0 ? below : above > 0 ? above : 0;
        sum += gap * gap;
    }
    return sum;
}

const GridKernels portable_grid_kernels = {filter_portably, box_distance_portably};

#ifdef __x86_64__
#include <immintrin.h>

enum { VECTOR_ROWS = 8, TILE_VECTORS = TILE_ROWS / VECTOR_ROWS };

WITH_AVX2 KERNEL __m256i load(const void *address) {
    return _mm256_loadu_si256(address);
}

WITH_AVX2 static uint64_t filter_with_avx2(Tile tile, size_t width, const int16_t *factors,
                                           int32_t limit, int32_t *scores) {
    __m256i sums[TILE_VECTORS];
#pragma GCC unroll 8
    for (size_t part = 0; part < TILE_VECTORS; part++) {
        sums[part] = load(tile.norms + part * VECTOR_ROWS);
    }
    size_t column = 0;
    do {
        const __m256i pair = _mm256_broadcastd_epi32(_mm_loadu_si32(factors + column));
#pragma GCC unroll 8
        for (size_t part = 0; part < TILE_VECTORS; part++) {
            const __m256i rows = load(tile.pairs + column * TILE_ROWS + part * GRID_LANES);
            sums[part] = _mm256_add_epi32(sums[part], _mm256_madd_epi16(rows, pair));
        }
        column += 2;
    } while (column < width);
    const __m256i bound = _mm256_set1_epi32(limit + 1);
    __m256i least = bound;
#pragma GCC unroll 8
    for (size_t part = 0; part < TILE_VECTORS; part++) {
        least = _mm256_min_epi32(least, sums[part]);
    }
    if (_mm256_movemask_epi8(_mm256_cmpgt_epi32(bound, least)) == 0) {
        return 0;
    }
    uint64_t passed = 0;
#pragma GCC unroll 8
    for (size_t part = 0; part < TILE_VECTORS; part++) {
        const __m256 below = _mm256_castsi256_ps(_mm256_cmpgt_epi32(bound, sums[part]));
        passed |= (uint64_t)_mm256_movemask_ps(below) << (part * VECTOR_ROWS);
        _mm256_storeu_si256((void *)(scores + part * VECTOR_ROWS), sums[part]);
    }
    return passed;
}

WITH_AVX512 static uint64_t filter_with_avx512(Tile tile, size_t width, const int16_t *factors,
                                               int32_t limit, int32_t *scores) {
    enum { ROWS = 16, PARTS = TILE_ROWS / ROWS };
    __m512i sums[PARTS];
#pragma GCC unroll 4
    for (size_t part = 0; part < PARTS; part++) {
        sums[part] = _mm512_loadu_si512(tile.norms + part * ROWS);
    }
    for (size_t column = 0; column < width; column += 2) {
        const __m512i pair = _mm512_broadcastd_epi32(_mm_loadu_si32(factors + column));
#pragma GCC unroll 4
        for (size_t part = 0; part < PARTS; part++) {
            const __m512i rows =
                _mm512_loadu_si512(tile.pairs + column * TILE_ROWS + part * 2 * ROWS);
            sums[part] = _mm512_add_epi32(sums[part], _mm512_madd_epi16(rows, pair));
        }
    }
    uint64_t passed = 0;
#pragma GCC unroll 4
    for (size_t part = 0; part < PARTS; part++) {
        passed |= (uint64_t)_mm512_cmple_epi32_mask(sums[part], _mm512_set1_epi32(limit))
                  << (part * ROWS);
        _mm512_storeu_si512(scores + part * ROWS, sums[part]);
    }
    return passed;
}

WITH_AVX2 static int32_t box_distance_with_avx2(const int16_t *box, size_t stride,
                                                const int16_t *cell) {
    __m256i sums = _mm256_setzero_si256();
    for (size_t column = 0; column < stride; column += GRID_LANES) {
        const __m256i own = load(cell + column);
        const __m256i gaps = _mm256_or_si256(_mm256_subs_epu16(load(box + column), own),
                                             _mm256_subs_epu16(own, load(box + stride + column)));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(gaps, gaps));
    }
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    half = _mm_add_epi32(half, _mm_unpackhi_epi64(half, half));
    return _mm_cvtsi128_si32(half) + _mm_extract_epi32(half, 1);
}
#endif

GridKernels grid_kernels(void) {
#ifdef __x86_64__
    if (HAS_AVX2()) {
        return (GridKernels){HAS_AVX512() ? filter_with_avx512 : filter_with_avx2,
                             box_distance_with_avx2};
    }
#endif
    return portable_grid_kernels;
}
