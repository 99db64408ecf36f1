/* Asking one question of many rows, in parallel. */
#ifndef ASSAY_BASE_SCAN_H
#define ASSAY_BASE_SCAN_H

#include "base/context.h"

/* Whether it holds of some row from `first` up to `end`. */
typedef bool (*RowTest)(const void *source, size_t first, size_t end);

bool scan_finds_row(Context *context, size_t count, RowTest test, const void *source);

#endif
