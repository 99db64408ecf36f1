/* The sizes past which input is refused. docs/limits.md states them for users. */
#ifndef ASSAY_BASE_LIMITS_H
#define ASSAY_BASE_LIMITS_H

enum {
    MOST_ROWS = 2147483646,
    MOST_COLUMNS = 1000000,
    MOST_CLASSES = 10000,
    MOST_MODELS = 10000,
    MOST_SPLITS = 10000000,
    MOST_THREADS = 1024,
    MOST_FIELD_BYTES = 16 * 1024 * 1024
};

#endif
