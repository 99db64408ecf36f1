/* Scores of 0 and 1 as bits, which make a pair of models a few popcounts. */
#include "infer/leaderboard.h"

#include "base/parallel.h"
#include "base/processor.h"

typedef struct Packing {
    const Scores *scores;
    size_t words;
    uint64_t *bits;
    size_t *totals; /* SIZE_MAX for a model with some other score */
} Packing;

static Status pack_model(Context *context, void *shared, size_t model) {
    const Packing *packing = shared;
    const double *values = scores_at(packing->scores, model, 0);
    const size_t count = packing->scores->task_count;
    size_t total = 0;
    for (size_t first = 0; first < count; first += WORD_BITS) {
        const size_t length = count - first < WORD_BITS ? count - first : WORD_BITS;
        uint64_t word = 0;
        size_t failures = 0;
        for (size_t bit = length; bit-- > 0;) {
            word = 2 * word + (values[first + bit] == 1);
            failures += values[first + bit] == 0;
        }
        if ((size_t)__builtin_popcountll(word) + failures != length) {
            total = SIZE_MAX;
            break;
        }
        packing->bits[model * packing->words + first / WORD_BITS] = word;
        total += length - failures;
    }
    packing->totals[model] = total;
    return progress_poll(context);
}

Status passes_pack(Context *context, const Scores *scores, Passes *passes) {
    Packing packing = {.scores = scores, .words = (scores->task_count + WORD_BITS - 1) / WORD_BITS};
    NEW_UNSET(context->arena, packing.bits, scores->model_count * packing.words);
    NEW(context->arena, packing.totals, scores->model_count);
    TRY(parallel_for(context, scores->model_count, pack_model, &packing));
    *passes = (Passes){packing.bits, packing.words, packing.totals};
    for (size_t model = 0; model < scores->model_count; model++) {
        if (packing.totals[model] == SIZE_MAX) {
            *passes = (Passes){0};
        }
    }
    return ASSAY_OK;
}

KERNEL size_t count_shared(const uint64_t *a, const uint64_t *b, size_t words) {
    size_t count = 0;
    for (size_t word = 0; word < words; word++) {
        count += (size_t)__builtin_popcountll(a[word] & b[word]);
    }
    return count;
}

WITH_AVX2 static size_t count_shared_avx2(const uint64_t *a, const uint64_t *b, size_t words) {
    return count_shared(a, b, words);
}

Discordance passes_discordance(const Passes *passes, size_t a, size_t b) {
    const uint64_t *first = passes->bits + a * passes->words;
    const uint64_t *second = passes->bits + b * passes->words;
    const size_t both = HAS_AVX2() ? count_shared_avx2(first, second, passes->words)
                                   : count_shared(first, second, passes->words);
    return (Discordance){passes->totals[a] - both, passes->totals[b] - both};
}
