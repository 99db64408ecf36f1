/* Whether votes determine ratings. By Ford (1957), the likelihood has a maximum just when, however
 * the models are parted in two, each part has won something from the other. */
#include "infer/bradley_terry.h"

#include <math.h>

enum { BITS = 64 };

static double wins_over(const Ratings *ratings, size_t a, size_t b) {
    const size_t count = ratings->votes->model_count;
    const VoteTally *second = &ratings->tallies[b * count + a];
    return ratings->tallies[a * count + b].wy + (second->w - second->wy);
}

static double votes_between(const Ratings *ratings, size_t a, size_t b) {
    return wins_over(ratings, a, b) + wins_over(ratings, b, a);
}

static bool has_bit(const uint64_t *row, size_t place) {
    return (row[place / BITS] >> (place % BITS)) & 1U;
}

/* Names each strongly connected component by its first model, from Warshall's closure. Sets
 * `*is_whole` if there is only one. O(models^3 / 64). */
static Status find_components(Arena *arena, const Ratings *ratings,
                              double (*edge)(const Ratings *, size_t, size_t), int32_t **components,
                              bool *is_whole) {
    const size_t count = ratings->votes->model_count;
    const size_t words = (count + BITS - 1) / BITS;
    uint64_t *reach;
    NEW(arena, reach, count * words);
    NEW(arena, *components, count);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            reach[a * words + b / BITS] |= (uint64_t)(a == b || edge(ratings, a, b) > 0)
                                           << (b % BITS);
        }
    }
    for (size_t via = 0; via < count; via++) {
        for (uint64_t *row = reach; row < reach + count * words; row += words) {
            for (size_t word = has_bit(row, via) ? 0 : words; word < words; word++) {
                row[word] |= reach[via * words + word];
            }
        }
    }
    *is_whole = true;
    for (size_t a = 0; a < count; a++) {
        size_t first = 0;
        while (!has_bit(reach + a * words, first) || !has_bit(reach + first * words, a)) {
            first++;
        }
        (*components)[a] = (int32_t)first;
        *is_whole &= first == 0;
    }
    return ASSAY_OK;
}

/* Half a win each way, shared among a tier's pairs as its votes are. For two models this is
 * Haldane's correction, and Firth's. */
static Status add_virtual_ties(Arena *arena, Ratings *ratings) {
    const size_t count = ratings->votes->model_count;
    const int32_t *tiers = ratings->tiers;
    double *outside; /* by tier, its votes against others */
    NEW(arena, outside, count);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            outside[tiers[a]] += tiers[a] != tiers[b] ? votes_between(ratings, a, b) : 0;
        }
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            VoteTally *tally = &ratings->tallies[a * count + b];
            const double tie =
                tiers[a] != tiers[b] ? tally->w / fmin(outside[tiers[a]], outside[tiers[b]]) : 0;
            *tally = (VoteTally){tally->w + tie, tally->wy + tie / 2, tally->v + tie,
                                 tally->vy + tie / 2, tally->vyy + tie / 2};
        }
    }
    return ASSAY_OK;
}

Status ratings_link(Context *context, Ratings *ratings) {
    bool has_maximum;
    TRY(find_components(context->arena, ratings, votes_between, &ratings->pieces,
                        &ratings->is_connected));
    TRY(find_components(context->arena, ratings, wins_over, &ratings->tiers, &has_maximum));
    ratings->has_virtual_ties = ratings->is_connected && !has_maximum;
    return ratings->has_virtual_ties ? add_virtual_ties(context->arena, ratings) : ASSAY_OK;
}
