/* Asking one question of many rows, in parallel. */
#include "base/scan.h"

#include "base/parallel.h"

#include <stdatomic.h>

enum { PIECE_ROWS = 1 << 19 };

typedef struct Scan {
    size_t count;
    RowTest test;
    const void *source;
    atomic_bool is_found;
} Scan;

static Status scan_piece(Context *context, void *shared, size_t piece) {
    (void)context;
    Scan *scan = shared;
    const size_t first = piece * PIECE_ROWS;
    const size_t end = scan->count - first < PIECE_ROWS ? scan->count : first + PIECE_ROWS;
    if (!atomic_load(&scan->is_found) && scan->test(scan->source, first, end)) {
        atomic_store(&scan->is_found, true);
    }
    return ASSAY_OK;
}

/* The pass is short, so if the loop fails it is simply made here. */
bool scan_finds_row(Context *context, size_t count, RowTest test, const void *source) {
    Scan scan = {.count = count, .test = test, .source = source};
    const size_t pieces = (count + PIECE_ROWS - 1) / PIECE_ROWS;
    if (pieces > 1 && parallel_for(context, pieces, scan_piece, &scan) == ASSAY_OK) {
        return atomic_load(&scan.is_found);
    }
    return test(source, 0, count);
}
