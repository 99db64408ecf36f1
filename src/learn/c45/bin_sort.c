/* Ordering a node's cases on one feature. Values were ranked once for the run, so the keys are
 * small whole numbers and no two values are compared again. */
#include "learn/c45/search.h"
#include <string.h>

enum { FEW_CASES = 48, LANES = 4, MAX_DIGIT_BITS = 11 };

static unsigned bit_length(size_t number) {
    return 64U - (unsigned)__builtin_clzll(number | 1U);
}

/* A case's place is the number of smaller keys: quadratic, but in vectors and without jumps. */
static void sort_few(const Search *search, const int32_t *codes) {
    const size_t count = search->cases.count;
    const size_t padded = (count + LANES - 1) / LANES * LANES;
    int32_t keys[FEW_CASES] = {0};
    int32_t smaller[FEW_CASES] = {0};
    uint8_t ties[FEW_CASES] = {0};
    for (size_t i = 0; i < count; i++) {
        keys[i] = codes[search->cases.items[i].row];
    }
    for (size_t start = 0; start < padded; start += LANES) {
        for (size_t i = 0; i < count; i++) {
            for (size_t lane = 0; lane < LANES; lane++) {
                smaller[start + lane] += keys[i] < keys[start + lane];
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        search->sorted[smaller[i] + ties[smaller[i]]++] =
            (BinnedCase){(uint32_t)(keys[i] + 1), (uint32_t)i};
    }
}

static void sort_by_digit(const BinnedCase *from, BinnedCase *to, size_t count, unsigned shift,
                          unsigned bits) {
    uint32_t starts[1U << MAX_DIGIT_BITS];
    const uint32_t mask = (1U << bits) - 1;
    memset(starts, 0, sizeof *starts << bits);
    for (size_t i = 0; i < count; i++) {
        starts[(from[i].bin >> shift) & mask]++;
    }
    uint32_t start = 0;
    for (uint32_t digit = 0; digit <= mask; digit++) {
        const uint32_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(from[i].bin >> shift) & mask]++] = from[i];
    }
}

const BinnedCase *sort_by_bin(const Search *search, const CodedFeature *feature) {
    const size_t count = search->cases.count;
    if (count <= FEW_CASES) {
        sort_few(search, feature->codes);
        return search->sorted;
    }
    BinnedCase *from = search->sorted;
    BinnedCase *to = search->spare;
    for (size_t i = 0; i < count; i++) {
        const int32_t code = feature->codes[search->cases.items[i].row];
        from[i] = (BinnedCase){(uint32_t)(code + 1), (uint32_t)i};
    }
    /* A radix sort, with no more than a few digit values for each case. */
    const unsigned key_bits = bit_length(feature->code_count);
    const unsigned case_bits = bit_length(count) + 1;
    const unsigned most_bits = case_bits < MAX_DIGIT_BITS ? case_bits : MAX_DIGIT_BITS;
    const unsigned passes = (key_bits + most_bits - 1) / most_bits;
    const unsigned bits = (key_bits + passes - 1) / passes;
    for (unsigned shift = 0; shift < key_bits; shift += bits) {
        sort_by_digit(from, to, count, shift, bits);
        BinnedCase *emptied = from;
        from = to;
        to = emptied;
    }
    return from;
}
