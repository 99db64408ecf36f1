/* The sizes past which input is refused. docs/limits.md states them for users. */
#ifndef ASSAY_BASE_LIMITS_H
#define ASSAY_BASE_LIMITS_H

enum {
    MOST_ROWS = 2147483646,
    MOST_COLUMNS = 1000000,
    MOST_CLASSES = 10000,
    MOST_MODELS = 10000,
    MOST_CANDIDATES = 1000, /* the settings in one grid */
    MOST_SHARDS = 1000000,
    MOST_SPLITS = 10000000,
    MOST_THREADS = 1024,
    MOST_FIELD_BYTES = 16 * 1024 * 1024,
    MOST_JSON_DEPTH = 200,
    MOST_SVM_ROWS = 200000, /* its time grows with their square or worse */
    MOST_SVM_CLASSES = 200,
    MOST_SOLVED_COLUMNS = 5000, /* for a linear model, unless the rows are as few */
    MOST_COEFFICIENTS = 10000000,
    MOST_DESIGN_CELLS = 250000000, /* rows times columns, where a learner needs a dense matrix */
    MOST_LISTED_ITEMS = 1000000,   /* the total for a list of resolved ids */

    /* A compressed file may unpack to the first, plus the ratio times its own size. */
    FREELY_UNPACKED_BYTES = 200 * 1024 * 1024,
    MOST_UNPACKING_RATIO = 100,
    MOST_UNPACKED_GIBIBYTES = 16,

    /* Likewise for the cells of a sparse file, once they are all filled in. */
    FREELY_FILLED_CELLS = 50000000,
    MOST_CELLS_PER_BYTE = 2
};

#endif
