/* Counting codes. Adding to the same few counters makes each row wait on the last, so a few codes
 * are narrowed to bytes and counted one at a time by vector compares. */
#include "base/tally.h"

#include "base/processor.h"

#include <string.h>

/* A lane's count over a stretch fits in a byte. */
enum { FEW_CODES = 24, LANES = 64, STRETCH = 128 * LANES, MIN_NARROWED = 4 * LANES };

KERNEL void count_bytes(const int32_t *codes, size_t count, size_t code_count, size_t *counts) {
    int8_t bytes[STRETCH + LANES];
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (int8_t)(codes[i] < 0 ? -1 : codes[i]);
    }
    memset(bytes + count, -1, LANES);
    for (size_t code = 0; code < code_count; code++) {
        uint8_t found[LANES] = {0};
        for (size_t i = 0; i < count; i += LANES) {
            for (size_t lane = 0; lane < LANES; lane++) {
                found[lane] = (uint8_t)(found[lane] + (bytes[i + lane] == (int8_t)code));
            }
        }
        uint16_t total = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            total = (uint16_t)(total + found[lane]);
        }
        counts[code] += total;
    }
}

DISPATCH(tally_few, count_bytes,
         (const int32_t *codes, size_t count, size_t code_count, size_t *counts),
         (codes, count, code_count, counts))

void tally_codes(const int32_t *codes, size_t count, size_t code_count, size_t *counts) {
    if (code_count > FEW_CODES || count < MIN_NARROWED) {
        for (size_t i = 0; i < count; i++) {
            if (codes[i] >= 0) {
                counts[codes[i]]++;
            }
        }
        return;
    }
    for (size_t first = 0; first < count; first += STRETCH) {
        tally_few(codes + first, count - first < STRETCH ? count - first : STRETCH, code_count,
                  counts);
    }
}
