/* A stable radix sort, most significant digit first. Each level spreads its keys over their own
 * range, so that few distinct values, or values of one magnitude, take few levels. */
#include "base/sort.h"

#include <math.h>
#include <string.h>

enum { INSERTION_COUNT = 24, MOST_DIGIT_BITS = 11 };

static const uint64_t SIGN_BIT = UINT64_C(1) << 63U;

/* `payload` may be NULL. */
typedef struct Items {
    uint64_t *keys;
    int32_t *payload;
} Items;

/* Unsigned integers that sort as the numbers do. */
static uint64_t key_of(double value) {
    if (isnan(value)) {
        return UINT64_MAX;
    }
    const double without_negative_zero = value + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &without_negative_zero, sizeof bits);
    return (bits & SIGN_BIT) != 0 ? ~bits : bits | SIGN_BIT;
}

static double value_of(uint64_t key) {
    const uint64_t bits = (key & SIGN_BIT) != 0 ? key ^ SIGN_BIT : ~key;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static Items items_from(Items items, size_t start) {
    return (Items){items.keys + start, items.payload == NULL ? NULL : items.payload + start};
}

static void insertion_sort(Items items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t key = items.keys[i];
        const int32_t payload = items.payload == NULL ? 0 : items.payload[i];
        size_t place = i;
        for (; place > 0 && items.keys[place - 1] > key; place--) {
            items.keys[place] = items.keys[place - 1];
            if (items.payload != NULL) {
                items.payload[place] = items.payload[place - 1];
            }
        }
        items.keys[place] = key;
        if (items.payload != NULL) {
            items.payload[place] = payload;
        }
    }
}

static unsigned bit_length(uint64_t positive) {
    return 64U - (unsigned)__builtin_clzll(positive);
}

/* Groups the items by digit, and turns `ends` into where each digit's items end. */
static void distribute(Items items, Items spare, size_t count, uint64_t least, unsigned shift,
                       size_t *ends, size_t digits) {
    memset(ends, 0, digits * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        ends[(items.keys[i] - least) >> shift]++;
    }
    for (size_t digit = 0, start = 0; digit < digits; digit++) {
        const size_t size = ends[digit];
        ends[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t place = ends[(items.keys[i] - least) >> shift]++;
        spare.keys[place] = items.keys[i];
        if (items.payload != NULL) {
            spare.payload[place] = items.payload[i];
        }
    }
    memcpy(items.keys, spare.keys, count * sizeof *items.keys);
    if (items.payload != NULL) {
        memcpy(items.payload, spare.payload, count * sizeof *items.payload);
    }
}

/* Leaves runs of up to INSERTION_COUNT unsorted, for one pass of insertion at the end. Each level
 * takes at least five bits off the range, which bounds the depth. */
static void sort_roughly(Items items, Items spare, size_t count) {
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        least = items.keys[i] < least ? items.keys[i] : least;
        greatest = items.keys[i] > greatest ? items.keys[i] : greatest;
    }
    if (least >= greatest) {
        return;
    }
    const unsigned range_bits = bit_length(greatest - least);
    const unsigned bits = bit_length(count) < MOST_DIGIT_BITS ? bit_length(count) : MOST_DIGIT_BITS;
    const unsigned shift = range_bits > bits ? range_bits - bits : 0;
    const size_t digits = (size_t)((greatest - least) >> shift) + 1;
    size_t ends[1U << MOST_DIGIT_BITS];
    distribute(items, spare, count, least, shift, ends, digits);
    for (size_t digit = 0, start = 0; shift > 0 && digit < digits; start = ends[digit++]) {
        if (ends[digit] - start > INSERTION_COUNT) {
            sort_roughly(items_from(items, start), spare, ends[digit] - start);
        }
    }
}

static Status sort_keys(Arena *arena, const double *values, size_t count, Items *items) {
    NEW_UNSET(arena, items->keys, count);
    for (size_t i = 0; i < count; i++) {
        items->keys[i] = key_of(values[i]);
    }
    if (count > INSERTION_COUNT) {
        Items spare = {0};
        NEW_UNSET(arena, spare.keys, count);
        NEW_UNSET(arena, spare.payload, items->payload == NULL ? 0 : count);
        sort_roughly(*items, spare, count);
    }
    insertion_sort(*items, count);
    return ASSAY_OK;
}

Status sort_numbers(Arena *arena, double *values, size_t count) {
    const ArenaMark mark = arena_mark(arena);
    Items items = {0};
    TRY(sort_keys(arena, values, count, &items));
    for (size_t i = 0; i < count; i++) {
        values[i] = value_of(items.keys[i]);
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

Status sort_order(Arena *arena, const double *values, size_t count, int32_t *order) {
    for (size_t i = 0; i < count; i++) {
        order[i] = (int32_t)i;
    }
    const ArenaMark mark = arena_mark(arena);
    Items items = {.payload = order};
    TRY(sort_keys(arena, values, count, &items));
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

double sorted_quantile(const double *sorted, size_t count, double share) {
    if (count == 0 || isnan(share)) {
        return NAN;
    }
    const double place = fmin(fmax(share, 0), 1) * (double)(count - 1);
    const size_t below = (size_t)place;
    const double fraction = place - (double)below;
    if (fraction == 0 || sorted[below] == sorted[below + 1]) {
        return sorted[below];
    }
    return sorted[below] + fraction * (sorted[below + 1] - sorted[below]);
}
