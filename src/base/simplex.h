/* The minimum of a smooth function of a few numbers, without derivatives. */
#ifndef ASSAY_BASE_SIMPLEX_H
#define ASSAY_BASE_SIMPLEX_H

#include <stddef.h>

enum { MAX_DIMENSIONS = 4 };

typedef double (*Objective)(const void *shared, const double *point);

/* Nelder and Mead's simplex, from `point` and a step of 1 along each axis, until its values agree
 * to 1e-6 or after 1,000 moves. It leaves the best point there, and gives its value. */
double simplex_minimise(Objective objective, const void *shared, size_t dimensions, double *point);

#endif
