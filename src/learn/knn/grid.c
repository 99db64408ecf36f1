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
                  floor(fmin(MAX_STEPS, sqrt(MAX_GRID_DISTANCE / (double)width))),
                  sqrt((double)width) +
                      1}; /* the last step covers the rounding of doubles many times over */
}

/* Few points have a value missing or out of range, and the first loop has no branch to keep it from
 * vector instructions. */
KERNEL void round_numbers(const Space *space, double steps, const double *point, int16_t *cell) {
    const double rounder = 0x1.8p52; /* a sum with it ends in the bits of the nearest integer */
    int64_t needs_mending = false;
    for (size_t column = 0; column < space->numeric_count; column++) {
        const double place = (point[column] - space->origins[column]) * space->scales[column];
        const double rounded = place * steps + rounder;
        uint64_t bits = 0;
        memcpy(&bits, &rounded, sizeof bits);
        cell[column] = (int16_t)(bits & INT16_MAX);
        needs_mending |= !(fabs(place - 0.5) <= 0.5);
    }
    for (size_t column = 0; needs_mending && column < space->numeric_count; column++) {
        const double place = (point[column] - space->origins[column]) * space->scales[column];
        if (!(place >= 0 && place <= 1)) {
            cell[column] = (int16_t)((isnan(place) ? 0.5 : place > 1) * steps + 0.5);
        }
    }
}

DISPATCH(best_round_numbers, round_numbers,
         (const Space *space, double steps, const double *point, int16_t *cell),
         (space, steps, point, cell))

int32_t grid_round(const Grid *grid, const Space *space, const double *point, int16_t *cell) {
    size_t column = space->numeric_count;
    best_round_numbers(space, grid->steps, point, cell);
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
    const double root = grid->steps * sqrt(radius) + grid->slack;
    return (int32_t)(root * root < MAX_GRID_DISTANCE ? root * root : MAX_GRID_DISTANCE);
}

static void filter_portably(Tile tile, size_t width, Probe *probes, size_t count) {
    for (Probe *probe = probes; probe < probes + count; probe++) {
        const int16_t *factors = probe->factors;
        memcpy(probe->scores, tile.norms, sizeof probe->scores);
        for (size_t column = 0; column < width; column += 2) {
            const int16_t *pairs = tile.pairs + column * TILE_ROWS;
            for (size_t row = 0; row < TILE_ROWS; row++) {
                probe->scores[row] +=
                    pairs[2 * row] * factors[column] + pairs[2 * row + 1] * factors[column + 1];
            }
        }
        probe->passed = 0;
        for (size_t row = 0; row < TILE_ROWS; row++) {
            probe->passed |= (uint64_t)(probe->scores[row] <= probe->limit) << row;
        }
    }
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

WITH_AVX2 KERNEL uint64_t probe_with_avx2(Tile tile, size_t width, const int16_t *factors,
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

WITH_AVX2 static void filter_with_avx2(Tile tile, size_t width, Probe *probes, size_t count) {
    for (Probe *probe = probes; probe < probes + count; probe++) {
        probe->passed = probe_with_avx2(tile, width, probe->factors, probe->limit, probe->scores);
    }
}

#define WITH_VNNI __attribute__((target("avx512f,avx512bw,avx512vnni")))

/* With twice as many registers, each twice as wide, several probes share each load of the tile. */
WITH_VNNI KERNEL void probe_with_vnni(Tile tile, size_t width, Probe *probes, size_t count) {
    enum { ROWS = 16, PARTS = TILE_ROWS / ROWS };
    typedef int32_t Sums __attribute__((vector_size(64))); /* as __m512i, GCC copies them about */
    Sums sums[MAX_PROBES * PARTS];
#pragma GCC unroll 16
    for (size_t at = 0; at < count * PARTS; at++) {
        sums[at] = (Sums)_mm512_loadu_si512(tile.norms + at % PARTS * ROWS);
    }
    size_t column = 0;
    do {
#pragma GCC unroll 16
        for (size_t at = 0; at < count * PARTS; at++) {
            const __m512i pair =
                _mm512_broadcastd_epi32(_mm_loadu_si32(probes[at / PARTS].factors + column));
            const __m512i rows =
                _mm512_loadu_si512(tile.pairs + column * TILE_ROWS + at % PARTS * 2 * ROWS);
            sums[at] = (Sums)_mm512_dpwssd_epi32((__m512i)sums[at], rows, pair);
        }
        column += 2;
    } while (column < width);
#pragma GCC unroll 4
    for (size_t index = 0; index < count; index++) {
        const __m512i limit = _mm512_set1_epi32(probes[index].limit);
        uint64_t passed = 0;
#pragma GCC unroll 4
        for (size_t part = 0; part < PARTS; part++) {
            const Sums scores = sums[index * PARTS + part];
            passed |= (uint64_t)_mm512_cmple_epi32_mask((__m512i)scores, limit) << (part * ROWS);
            memcpy(probes[index].scores + part * ROWS, &scores, sizeof scores);
        }
        probes[index].passed = passed;
    }
}

WITH_VNNI static void filter_with_vnni(Tile tile, size_t width, Probe *probes, size_t count) {
    if (count == MAX_PROBES) {
        probe_with_vnni(tile, width, probes, MAX_PROBES);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        probe_with_vnni(tile, width, &probes[index], 1);
    }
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
        const bool has_vnni = HAS_AVX512() && __builtin_cpu_supports("avx512vnni");
        return (GridKernels){has_vnni ? filter_with_vnni : filter_with_avx2,
                             box_distance_with_avx2};
    }
#endif
    return portable_grid_kernels;
}
