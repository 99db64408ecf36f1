/* Random numbers: xoshiro256++ (Blackman and Vigna 2019), with one stream for each seed, purpose
 * and replicate, so that results depend on neither threads nor shards. */
#ifndef ASSAY_BASE_RANDOM_H
#define ASSAY_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct Random {
    uint64_t state[4];
} Random;

Random random_stream(uint64_t seed, const char *purpose, uint64_t replicate);

static inline uint64_t rotate_left(uint64_t bits, unsigned by) {
    return (bits << by) | (bits >> (64U - by));
}

static inline uint64_t random_bits(Random *random) {
    uint64_t *state = random->state;
    const uint64_t result = rotate_left(state[0] + state[3], 23) + state[0];
    const uint64_t shifted = state[1] << 17U;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return result;
}

/* Exactly uniform on 0 to bound - 1 (Lemire 2019). */
static inline uint32_t random_below(Random *random, uint32_t bound) {
    uint64_t product = (random_bits(random) >> 32U) * bound;
    if ((uint32_t)product < bound) {
        const uint32_t rejected = (0U - bound) % bound;
        while ((uint32_t)product < rejected) {
            product = (random_bits(random) >> 32U) * bound;
        }
    }
    return (uint32_t)(product >> 32U);
}

/* Uniform on [0, 1). */
static inline double random_uniform(Random *random) {
    return (double)(random_bits(random) >> 11U) * 0x1p-53;
}

double random_normal(Random *random);
void random_shuffle(Random *random, int32_t *items, size_t count);

#endif
