/* The distance between rows, as in IB1 (Aha, Kibler and Albert 1991). Every "distance" in this
 * folder is squared. */
#ifndef ASSAY_LEARN_KNN_SPACE_H
#define ASSAY_LEARN_KNN_SPACE_H

#include "learn/training.h"

typedef struct Axis {
    const Column *feature;

    /* Numeric only. Values are held times `unit`, a power of two that keeps differences finite. */
    double unit;
    double lowest[2];  /* the two least training values, which may be equal */
    double highest[2]; /* the two greatest */
} Axis;

/* A point has a number for each axis: a value or a level's code, and NaN where it is missing. */
typedef struct Space {
    Axis *axes;      /* the numeric ones come first; a constant numeric feature has none */
    double *origins; /* by numeric axis: the least training value */
    double *scales;  /* by numeric axis: 1 over the training range */
    size_t numeric_count;
    size_t count;
    bool has_avx2;
} Space;

MUST_USE Status space_learn(Context *context, const Dataset *dataset, const int32_t *rows,
                            size_t count, Space *space);

/* Fills a point for each row. */
void space_locate(const Space *space, const int32_t *rows, size_t count, double *points);

double space_distance(const Space *space, const double *point, const double *other);

typedef enum Rescaling { SCALE_KEPT, SCALE_CHANGED, SCALE_LOST } Rescaling;

/* The space that the training rows other than this one would give. `without` has room for the
 * origins and scales. SCALE_LOST means that a range has all but vanished, and must be learned
 * afresh.
 */
Rescaling space_without(const Space *space, const double *point, Space *without);

#endif
