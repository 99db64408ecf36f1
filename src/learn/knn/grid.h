/* Points rounded to a grid of small integers, on which a cheap test rules most rows out.
 *
 * Why it never rules out a neighbour: map a number to its place in [0, 1], clamped; a missing one
 * to 1/2; a level to 1/sqrt(2) in one of a few columns, and a missing one to none. No feature then
 * adds more to the Euclidean distance than it does to the true one, d. Multiplying by `steps` and
 * rounding moves each difference by at most 1, so by the triangle inequality the grid distance is
 * at most (steps sqrt(d) + sqrt(width))^2. The integer arithmetic itself is exact. */
#ifndef ASSAY_LEARN_KNN_GRID_H
#define ASSAY_LEARN_KNN_GRID_H

#include "learn/knn/space.h"

#include <stdalign.h>

enum { TILE_ROWS = 64, GRID_LANES = 16, CACHE_LINE = 64 };

typedef struct Grid {
    size_t width;  /* even */
    size_t stride; /* the width rounded up to GRID_LANES: a cell's length, padded with zeros */
    double steps;
    double slack; /* the most that rounding adds to the root of a distance */
} Grid;

/* Cells laid out for the kernel: [pair of columns][row][2]. */
typedef struct Tile {
    const int16_t *pairs;
    const int32_t *norms; /* by row: its squared length */
} Tile;

Grid grid_of(const Space *space);

/* Fills a zeroed cell, and returns its squared length. */
int32_t grid_round(const Grid *grid, const Space *space, const double *point, int16_t *cell);

/* The greatest grid distance that a row within `radius` can have. */
int32_t grid_limit(const Grid *grid, double radius);

/* One cell's test of a tile. A row's score is its grid distance from the cell, less that cell's
 * squared length. */
typedef struct Probe {
    const int16_t *factors; /* the cell times -2 */
    int32_t limit;
    uint64_t passed; /* a bit for each row that scores at most the limit */
    alignas(CACHE_LINE) int32_t scores[TILE_ROWS]; /* unset if none passed */
} Probe;

enum { MAX_PROBES = 4 };

typedef struct GridKernels {
    /* It is quickest for MAX_PROBES at once. */
    void (*filter)(Tile tile, size_t width, Probe *probes, size_t count);

    /* The grid distance to a box: its least corner, then its greatest. */
    int32_t (*box_distance)(const int16_t *box, size_t stride, const int16_t *cell);
} GridKernels;

extern const GridKernels portable_grid_kernels;

/* The fastest that this processor runs. */
GridKernels grid_kernels(void);

#endif
