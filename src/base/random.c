/* Random streams, and the draws that are not inlined. */
#include "base/random.h"

#include <math.h>
#include <string.h>

#include "base/dictionary.h"

/* SplitMix64, the seeder that xoshiro's authors recommend. */
static uint64_t split_mix(uint64_t *counter) {
    uint64_t bits = *counter += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

Random random_stream(uint64_t seed, const char *purpose, uint64_t replicate) {
    uint64_t counter = hash_bytes(purpose, strlen(purpose), split_mix(&seed));
    counter ^= split_mix(&replicate);
    Random random;
    for (size_t i = 0; i < COUNT_OF(random.state); i++) {
        random.state[i] = split_mix(&counter);
    }
    return random;
}

/* Marsaglia's polar method. Its second value is dropped, so that a stream has no other state. */
double random_normal(Random *random) {
    for (;;) {
        const double x = 2 * random_uniform(random) - 1;
        const double y = 2 * random_uniform(random) - 1;
        const double square = x * x + y * y;
        if (square > 0 && square < 1) {
            return x * sqrt(-2 * log(square) / square);
        }
    }
}

void random_shuffle(Random *random, int32_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        const uint32_t chosen = random_below(random, (uint32_t)left);
        const int32_t item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}
