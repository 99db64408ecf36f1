/* Counting codes. Adding to the same few counters makes each row wait on the last, so a few codes
 * are counted one at a time by vector compares. */
#include "base/tally.h"

#include "base/processor.h"

enum { FEW_CODES = 4, STRETCH = 4096 };

KERNEL uint32_t count_equal(const int32_t *codes, size_t count, int32_t code) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += codes[i] == code;
    }
    return found;
}

WITH_AVX2 static uint32_t count_equal_avx2(const int32_t *codes, size_t count, int32_t code) {
    return count_equal(codes, count, code);
}

void tally_codes(const int32_t *codes, size_t count, size_t code_count, size_t *counts) {
    if (code_count > FEW_CODES) {
        for (size_t i = 0; i < count; i++) {
            if (codes[i] >= 0) {
                counts[codes[i]]++;
            }
        }
        return;
    }
    for (size_t first = 0; first < count; first += STRETCH) {
        const size_t length = count - first < STRETCH ? count - first : STRETCH;
        for (size_t code = 0; code < code_count; code++) {
            counts[code] += HAS_AVX2() ? count_equal_avx2(codes + first, length, (int32_t)code)
                                       : count_equal(codes + first, length, (int32_t)code);
        }
    }
}
