/* Putting indices in order, and ranking values without gaps. */
#include "base/order.h"

#include "base/sort.h"

void order_ascending(int32_t *order, size_t count) {
    for (size_t place = 0; place < count; place++) {
        order[place] = (int32_t)place;
    }
}

void order_randomly(Random *random, int32_t *order, size_t count) {
    order_ascending(order, count);
    random_shuffle(random, order, count);
}

Status dense_ranks(Arena *arena, const double *values, size_t count, const int32_t **ranks,
                   size_t *distinct) {
    int32_t *found;
    int32_t *order;
    NEW_UNSET(arena, found, count);
    NEW_UNSET(arena, order, count);
    TRY(sort_order(arena, values, count, order));
    *distinct = 0;
    for (size_t place = 0; place < count; place++) {
        *distinct += place == 0 || values[order[place]] != values[order[place - 1]];
        found[order[place]] = (int32_t)*distinct - 1;
    }
    arena_release(arena, order);
    *ranks = found;
    return ASSAY_OK;
}
