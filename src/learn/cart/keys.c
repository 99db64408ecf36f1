/* The keys of a node's examples, and sorting by them. */
#include "learn/cart/search.h"

#include "base/processor.h"

#include <string.h>

enum {
    LANES = 8,
    PLACE_BITS = 6,
    FEW_KEYS = 1U << PLACE_BITS, /* up to which comparing all pairs beats counting digits */
    MAX_DIGIT_BITS = 11
};

typedef int32_t Lanes __attribute__((vector_size(LANES * sizeof(int32_t)), may_alias));

KERNEL void gather(const Search *search, const int32_t *restrict codes, KeyRange *range) {
    const int32_t *restrict rows = search->rows;
    uint32_t *restrict keys = search->keys;
    const size_t count = search->count;
    KeyRange found = {UINT32_MAX, 0};
    for (size_t place = 0; place < count; place++) {
        keys[place] = (uint32_t)(codes[rows[place]] + 1);
        key_range_add(&found, keys[place]);
    }
    *range = found;
}

DISPATCH(gather_quickly, gather, (const Search *search, const int32_t *codes, KeyRange *range),
         (search, codes, range))

KeyRange keys_gather(const Search *search, const int32_t *codes) {
    KeyRange range;
    gather_quickly(search, codes, &range);
    return range;
}

/* An item's new place is the number of those before it, which takes no branch that could be
 * mispredicted. Its old place, in the low bits, breaks ties. */
KERNEL void place_by_counting(const Keyed *from, uint32_t count, uint32_t least, Keyed *to) {
    int32_t tags[FEW_KEYS + LANES];
    int32_t places[FEW_KEYS];
    for (uint32_t index = 0; index < count; index++) {
        tags[index] = (int32_t)((from[index].key - least) << PLACE_BITS | index);
    }
    memset(tags + count, 0, sizeof(Lanes));
    for (uint32_t start = 0; start < count; start += LANES) {
        Lanes own;
        Lanes before = {0};
        memcpy(&own, tags + start, sizeof own);
        for (uint32_t index = 0; index < count; index++) {
            before -= own > tags[index];
        }
        memcpy(places + start, &before, sizeof before);
    }
    for (uint32_t index = 0; index < count; index++) {
        to[places[index]] = from[index];
    }
}

DISPATCH(sort_few, place_by_counting,
         (const Keyed *from, uint32_t count, uint32_t least, Keyed *to), (from, count, least, to))

/* A radix sort, with digits no wider than the count can pay for. */
static void sort_by_digits(Search *search, uint32_t count, KeyRange range) {
    const unsigned bits = 32U - (unsigned)__builtin_clz(range.greatest - range.least);
    const unsigned affordable = 33U - (unsigned)__builtin_clz(count);
    const unsigned widest = affordable < MAX_DIGIT_BITS ? affordable : MAX_DIGIT_BITS;
    const unsigned passes = (bits + widest - 1) / widest;
    const unsigned width = (bits + passes - 1) / passes;
    const uint32_t mask = (1U << width) - 1;
    uint32_t starts[1U << MAX_DIGIT_BITS];
    for (unsigned shift = 0; shift < bits; shift += width) {
        const Keyed *from = search->keyed;
        Keyed *to = search->spare_keyed;
        memset(starts, 0, (mask + 1) * sizeof *starts);
        for (uint32_t index = 0; index < count; index++) {
            starts[((from[index].key - range.least) >> shift) & mask]++;
        }
        for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
            const uint32_t size = starts[digit];
            starts[digit] = total;
            total += size;
        }
        for (uint32_t index = 0; index < count; index++) {
            to[starts[((from[index].key - range.least) >> shift) & mask]++] = from[index];
        }
        swap_keyed(&search->keyed, &search->spare_keyed);
    }
}

void keyed_sort(Search *search, uint32_t count, KeyRange range) {
    if (range.least >= range.greatest) {
        return;
    }
    if (count <= FEW_KEYS && range.greatest - range.least <= (uint32_t)INT32_MAX >> PLACE_BITS) {
        sort_few(search->keyed, count, range.least, search->spare_keyed);
        swap_keyed(&search->keyed, &search->spare_keyed);
    } else {
        sort_by_digits(search, count, range);
    }
}
