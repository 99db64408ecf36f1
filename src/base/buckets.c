/* A counting sort. */
#include "base/buckets.h"

#include "base/processor.h"

enum { LOOK_AHEAD = 16 }; /* places; the processor cannot foresee so many streams of writes */

KERNEL Status gather(Arena *arena, const int32_t *codes, size_t code_count, const int32_t *order,
                     const double *weights, size_t item_count, Buckets *buckets) {
    size_t *starts = NULL;
    int32_t *items = NULL;
    NEW(arena, starts, code_count + 2);
    NEW_UNSET(arena, items, item_count);
    for (size_t item = 0; item < item_count; item++) {
        starts[(codes == NULL ? 0 : codes[item]) + 2] += weights == NULL || weights[item] > 0;
    }
    for (size_t code = 2; code < code_count + 2; code++) {
        starts[code] += starts[code - 1];
    }
    /* Filling a bucket moves its start, which is held one place on, to the start of the next. */
    for (size_t turn = 0; turn < item_count; turn++) {
        const int32_t item = order == NULL ? (int32_t)turn : order[turn];
        if (weights == NULL || weights[item] > 0) {
            int32_t *place = &items[starts[(codes == NULL ? 0 : codes[item]) + 1]++];
            *place = item;
            __builtin_prefetch(place + LOOK_AHEAD, 1);
        }
    }
    *buckets = (Buckets){code_count, starts, items};
    return ASSAY_OK;
}

Status buckets_make(Arena *arena, const int32_t *codes, size_t code_count, const int32_t *order,
                    size_t item_count, Buckets *buckets) {
    return gather(arena, codes, code_count, order, NULL, item_count, buckets);
}

Status buckets_of_weighted(Arena *arena, const int32_t *codes, size_t code_count,
                           const double *weights, size_t item_count, Buckets *buckets) {
    return gather(arena, codes, code_count, NULL, weights, item_count, buckets);
}
