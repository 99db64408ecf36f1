/* The rows nearest to one point, gathered in any order, and what they predict. */
#ifndef ASSAY_LEARN_KNN_NEAREST_H
#define ASSAY_LEARN_KNN_NEAREST_H

#include "data/dataset.h"

typedef struct Neighbour {
    double distance;
    double weight;
    int32_t row;
} Neighbour;

typedef struct NeighbourList {
    Neighbour *items;
    size_t count;
    size_t capacity;
} NeighbourList;

typedef struct Nearest {
    double k;
    double radius;        /* no row that is farther can matter */
    NeighbourList heap;   /* the fewest near rows that weigh k, with the farthest on top */
    double heap_weight;   /* in which no row counts for more than k */
    NeighbourList others; /* rows outside the heap that may tie with its top */
} Nearest;

static inline Nearest nearest_new(double k) {
    return (Nearest){.k = k, .radius = __builtin_inf()};
}

MUST_USE Status nearest_offer(Arena *arena, Nearest *nearest, Neighbour neighbour);

/* The neighbours' mean value or class shares. Rows that tie for the last places share them.
 * `scratch` is as long as `outputs`. */
void nearest_vote(const Nearest *nearest, const Target *target, double *scratch, double *outputs);

#endif
