/* The simplex reflects its worst vertex through the others' centre, and goes further or less far
 * as that turns out. If nothing helps, it shrinks towards its best vertex. */
#include "base/simplex.h"

#include <string.h>

enum { MAX_MOVES = 1000 };

static const double TOLERANCE = 1e-6;

typedef struct Vertex {
    double point[MAX_DIMENSIONS];
    double value;
} Vertex;

typedef struct Simplex {
    Objective objective;
    const void *shared;
    size_t dimensions;
    Vertex vertices[MAX_DIMENSIONS + 1]; /* from best to worst, once sorted */
} Simplex;

static Vertex along(const Simplex *simplex, const Vertex *from, const Vertex *to, double share) {
    Vertex vertex = {0};
    for (size_t axis = 0; axis < simplex->dimensions; axis++) {
        vertex.point[axis] = from->point[axis] + share * (to->point[axis] - from->point[axis]);
    }
    vertex.value = simplex->objective(simplex->shared, vertex.point);
    return vertex;
}

static void sort_vertices(Simplex *simplex) {
    for (size_t next = 1; next <= simplex->dimensions; next++) {
        const Vertex vertex = simplex->vertices[next];
        size_t place = next;
        for (; place > 0 && vertex.value < simplex->vertices[place - 1].value; place--) {
            simplex->vertices[place] = simplex->vertices[place - 1];
        }
        simplex->vertices[place] = vertex;
    }
}

static void move(Simplex *simplex) {
    const size_t count = simplex->dimensions;
    Vertex *vertices = simplex->vertices;
    Vertex *worst = &vertices[count];
    Vertex centre = {0};
    for (size_t index = 0; index < count; index++) {
        for (size_t axis = 0; axis < count; axis++) {
            centre.point[axis] += vertices[index].point[axis] / (double)count;
        }
    }
    const Vertex reflected = along(simplex, &centre, worst, -1);
    if (reflected.value < vertices[0].value) {
        const Vertex expanded = along(simplex, &centre, worst, -2);
        *worst = expanded.value < reflected.value ? expanded : reflected;
        return;
    }
    if (reflected.value < worst[-1].value) {
        *worst = reflected;
        return;
    }
    const Vertex *better = reflected.value < worst->value ? &reflected : worst;
    const Vertex contracted = along(simplex, &centre, better, 0.5);
    if (contracted.value < better->value) {
        *worst = contracted;
        return;
    }
    for (size_t index = 1; index <= count; index++) {
        vertices[index] = along(simplex, vertices, &vertices[index], 0.5);
    }
}

double simplex_minimise(Objective objective, const void *shared, size_t dimensions, double *point) {
    Simplex simplex = {.objective = objective, .shared = shared, .dimensions = dimensions};
    for (size_t index = 0; index <= dimensions; index++) {
        Vertex *vertex = &simplex.vertices[index];
        for (size_t axis = 0; axis < dimensions; axis++) {
            vertex->point[axis] = point[axis] + (axis + 1 == index);
        }
        vertex->value = objective(shared, vertex->point);
    }
    sort_vertices(&simplex);
    const Vertex *best = simplex.vertices;
    for (size_t moves = 0; moves < MAX_MOVES && best[dimensions].value - best->value > TOLERANCE;
         moves++) {
        move(&simplex);
        sort_vertices(&simplex);
    }
    memcpy(point, best->point, dimensions * sizeof *point);
    return best->value;
}
