/* The sizes past which input is refused. docs/reference/limits.md states them. */
#ifndef ASSAY_BASE_LIMITS_H
#define ASSAY_BASE_LIMITS_H

enum {
    MAX_ROWS = 2147483646,
    MAX_COLUMNS = 1000000,
    MAX_CLASSES = 10000,
    MAX_MODELS = 10000,
    MAX_RATED_MODELS = 1000, /* by votes, whose time grows with their cube, or by a judge */
    MAX_CANDIDATES = 1000,   /* the settings in one grid */
    MAX_SHARDS = 1000000,
    MAX_SPLITS = 10000000,
    MAX_THREADS = 1024,
    MAX_FIELD_BYTES = 16 * 1024 * 1024,
    MAX_JSON_DEPTH = 200,
    MAX_SVM_ROWS = 200000, /* its time grows with their square or worse */
    MAX_SVM_CLASSES = 200,
    MAX_SOLVED_COLUMNS = 5000, /* for a linear model, unless the rows are as few */
    MAX_COEFFICIENTS = 10000000,
    MAX_DESIGN_CELLS = 250000000, /* rows times columns, where a learner needs a dense matrix */
    MAX_LISTED_ITEMS = 1000000,   /* the total for a list of resolved ids */

    /* A compressed file may unpack to the first, plus the ratio times its own size. */
    FREELY_UNPACKED_BYTES = 200 * 1024 * 1024,
    MAX_UNPACKING_RATIO = 100,
    MAX_UNPACKED_GIBIBYTES = 16,

    /* Likewise for the cells of a sparse file, once they are all filled in. */
    FREELY_FILLED_CELLS = 50000000,
    MAX_CELLS_PER_BYTE = 2,

    /* A sparse block is filled in up to MAX_DESIGN_CELLS, and this many more for each entry. */
    MAX_CELLS_PER_ENTRY = 50,
    MAX_SPARSE_COLUMNS = 1 << 24
};

#endif
