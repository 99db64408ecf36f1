/* Rows and predictions as the JSON that a store holds. Text is as exact as binary, and SQL can
 * read it. */
#ifndef ASSAY_STORE_BLOCKS_H
#define ASSAY_STORE_BLOCKS_H

#include "base/text.h"
#include "store/store.h"

/* Appends the next of a list's runs of consecutive rows, after its opening bracket. */
void rows_add_run(Buffer *json, int32_t first, int32_t last);
MUST_USE Status rows_format(Arena *arena, const int32_t *rows, size_t count, const char **json);

/* `outputs` has `class_count` probabilities for each row or, if that is 0, one value. */
MUST_USE Status blocks_format(Arena *arena, const int32_t *rows, size_t count, size_t class_count,
                              const double *outputs, TextList *blocks);

/* Reads the trial of this id, which is damaged unless it has `count` predictions. The rows are not
 * negative; the caller checks that its data set has them. */
MUST_USE Status blocks_read(Context *context, Store *store, int64_t trial, size_t count,
                            size_t class_count, int32_t *rows, double *outputs);

#endif
