/* The rows nearest to one point, gathered in any order, and what they predict. */
#ifndef ASSAY_LEARN_KNN_NEAREST_H
#define ASSAY_LEARN_KNN_NEAREST_H

#include "data/dataset.h"

typedef struct Neighbour {
    double distance;
    double weight;
    int32_t row;
} Neighbour;

typedef struct Nearest {
    double k;
    double radius;    /* no row that is farther can matter */
    Neighbour *items; /* those within it, nearest first, and equals in the order offered */
    size_t count;
    size_t waiting; /* after those: a second sorted list, which spares a long one many moves */
    size_t capacity;
    size_t needed; /* the fewest of them that weigh k, or all */
    double weight; /* of those, in which no row counts for more than k */
} Nearest;

static inline Nearest nearest_new(double k) {
    return (Nearest){.k = k, .radius = __builtin_inf()};
}

MUST_USE Status nearest_offer(Arena *arena, Nearest *nearest, Neighbour neighbour);

/* After the last offer. */
void nearest_settle(Nearest *nearest);

/* The mean value or class shares of the k nearest, for any k up to the list's own. Rows that tie
 * for the last places share them. `scratch` is as long as `outputs`. */
void nearest_vote(const Nearest *nearest, double k, const Target *target, double *scratch,
                  double *outputs);

#endif
