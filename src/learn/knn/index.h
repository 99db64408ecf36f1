/* The training rows in a k-d tree (Friedman, Bentley and Finkel 1977) over their grid cells. Its
 * leaves are tiles, so where boxes rule nothing out, as with many features, a search becomes a
 * blocked scan. */
#ifndef ASSAY_LEARN_KNN_INDEX_H
#define ASSAY_LEARN_KNN_INDEX_H

#include "learn/knn/grid.h"
#include "learn/knn/nearest.h"

enum { MAX_QUERIES = 64 }; /* in one search: a bit for each */

/* A node covers a run of tiles and halves it. Nodes are numbered depth first. */
typedef struct Node {
    size_t number;
    size_t first_tile;
    size_t tile_count;
} Node;

typedef struct Cut {
    size_t column;
    int16_t value; /* the least in the second half */
} Cut;

typedef struct Index {
    const Dataset *dataset;
    Space space;
    Grid grid;
    size_t count;
    int32_t *rows;  /* the training rows that have weight, tile by tile */
    double *points; /* by place in `rows` */
    int32_t *norms; /* likewise */
    int16_t *pairs; /* by tile */
    int16_t *boxes; /* by node */
    Cut *cuts;      /* by node */
} Index;

static inline Node index_root(const Index *index) {
    return (Node){0, 0, (index->count + TILE_ROWS - 1) / TILE_ROWS};
}

static inline Node node_child(Node node, bool is_second) {
    const size_t half = node.tile_count / 2;
    return is_second
               ? (Node){node.number + 2 * half, node.first_tile + half, node.tile_count - half}
               : (Node){node.number + 1, node.first_tile, half};
}

/* How many rows a node has: only the last tile may be short. */
static inline size_t node_size(const Index *index, Node node) {
    const size_t left = index->count - node.first_tile * TILE_ROWS;
    return left < node.tile_count * TILE_ROWS ? left : node.tile_count * TILE_ROWS;
}

MUST_USE Status index_build(Context *context, const Training *training, Index *index);

/* The leaf that a cell falls in. */
Node index_home(const Index *index, const int16_t *cell);

/* Offers each of up to MAX_QUERIES points all that can be among its nearest, but for its `skipped`
 * row, which may be -1. It is quickest for points that lie close together. */
MUST_USE Status index_search(Context *context, const Index *index, const double *const *points,
                             const int32_t *skipped, size_t count, Nearest *nearest);

/* The plain search: offers every row but `skipped`, at its distance in the given space. */
MUST_USE Status index_scan(Context *context, const Index *index, const Space *space,
                           const double *point, int32_t skipped, Nearest *nearest);

#endif
