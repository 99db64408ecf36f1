/* Features as a dense matrix of numbers, by an encoding learned from the training rows alone.
 *
 * A numeric feature has mean 0 and variance 1 (weighted; the divisor is the total weight). A
 * nominal one has an indicator for each level in training, centred but not scaled. A missing value
 * or an unseen level becomes the training mean, which is 0. A constant feature has no column. */
#ifndef ASSAY_LEARN_DESIGN_H
#define ASSAY_LEARN_DESIGN_H

#include "learn/training.h"

typedef enum LevelCoding {
    CODE_EVERY_LEVEL,  /* treats levels alike, as a penalty or a distance needs */
    CODE_AGAINST_FIRST /* the first level has no column, so that coefficients are identified */
} LevelCoding;

/* The column is (value * unit - centre) * scale, where an indicator's value is 0 or 1. */
typedef struct DesignColumn {
    const Column *feature;
    int32_t level;        /* nominal: the one that it indicates */
    const double *shares; /* nominal: by level, of the training weight; 0 if unseen */
    double unit;          /* a power of two that keeps squares in range */
    double centre;
    double scale;
} DesignColumn;

typedef struct SparseDesign SparseDesign;

typedef struct Design {
    const DesignColumn *columns;
    const SparseDesign *sparse; /* in place of `columns`; else NULL */
    size_t width;
    const int32_t *rows;   /* the training rows that have weight */
    const double *weights; /* by place in `rows` */
    size_t count;
    double total_weight;
    bool imputes; /* some column lacks a value in one of `rows` */

    /* NULL, or the weighted mean products of the columns and then the standardised target: the
     * upper triangle of a square, stored by columns. */
    const double *products;
} Design;

/* For a learner's `prepare`: refuses a data set whose matrix could have more than `most_columns`
 * columns, or more than MAX_DESIGN_CELLS cells. `reason` follows `most_columns` in the message. */
MUST_USE Status design_check_size(Context *context, const Dataset *dataset, const char *learner,
                                  size_t most_columns, const char *reason);

/* A design that has the training rows, and no column yet. */
MUST_USE Status design_open(Context *context, const Training *training, Design *design);

MUST_USE Status design_learn(Context *context, const Training *training, LevelCoding coding,
                             Design *design);

/* The encoding of any one numeric column, such as a target, over the design's rows. False if it is
 * constant there: its scale is then 0, and its centre is that constant. */
bool design_standardise(const Design *design, const Column *feature, DesignColumn *column);

/* Writes one column for the given rows, `stride` numbers apart. */
void design_fill_column(const DesignColumn *column, const int32_t *rows, size_t count,
                        size_t stride, double *values);

/* Copies a numeric feature's values, and meanwhile has the next feature's brought to the cache. */
void design_gather(const Column *feature, const Column *next, const int32_t *rows, size_t count,
                   double *values);

/* The given rows, column after column. They should be few enough to stay in the cache. */
void design_fill_block(const Design *design, const int32_t *rows, size_t count, double *block);

/* The given rows, one after another: `count` times `width` numbers. */
void design_fill(const Design *design, const int32_t *rows, size_t count, double *matrix);

/* "age", or "colour = red". NULL if memory runs out. */
const char *design_column_name(Arena *arena, const DesignColumn *column);

#endif
