/* The rows nearest to one point, and what they predict. */
#include "learn/knn/nearest.h"

#include <math.h>
#include <string.h>

/* Distances this close, relatively, are equal: 5.1 - 5.0 and 5.0 - 4.9 differ by rounding alone. */
static const double TIE_TOLERANCE = 1e-10;

/* A longer list takes its new rows in batches of this many. */
enum { SHORT_LIST = 64 };

static double places_taken(const Nearest *nearest, const Neighbour *neighbour) {
    return neighbour->weight < nearest->k ? neighbour->weight : nearest->k;
}

/* Lets go of the rows that k no longer needs, unless they tie with one that it does. */
static inline void trim(Nearest *nearest) {
    const Neighbour *items = nearest->items;
    while (nearest->needed > 1 &&
           nearest->weight - places_taken(nearest, &items[nearest->needed - 1]) >= nearest->k) {
        nearest->weight -= places_taken(nearest, &items[--nearest->needed]);
    }
    if (nearest->weight >= nearest->k) {
        nearest->radius = items[nearest->needed - 1].distance * (1 + TIE_TOLERANCE);
    }
    while (items[nearest->count - 1].distance > nearest->radius) {
        nearest->count--;
    }
}

static inline void count_in(Nearest *nearest, const Neighbour *neighbour, bool is_needed) {
    nearest->count++;
    nearest->needed += is_needed;
    nearest->weight += is_needed ? places_taken(nearest, neighbour) : 0;
}

void nearest_settle(Nearest *nearest) {
    if (nearest->waiting == 0) {
        return;
    }
    Neighbour *items = nearest->items;
    Neighbour batch[SHORT_LIST];
    memcpy(batch, items + nearest->count, nearest->waiting * sizeof *batch);
    const size_t needed = nearest->weight < nearest->k ? SIZE_MAX : nearest->needed;
    for (size_t place = nearest->count; nearest->waiting > 0; nearest->waiting--) {
        const size_t gap = nearest->waiting;
        for (; place > 0 && items[place - 1].distance > batch[gap - 1].distance; place--) {
            items[place + gap - 1] = items[place - 1];
        }
        items[place + gap - 1] = batch[gap - 1];
        count_in(nearest, &batch[gap - 1], place < needed);
    }
    trim(nearest);
}

Status nearest_offer(Arena *arena, Nearest *nearest, Neighbour neighbour) {
    if (neighbour.distance > nearest->radius) {
        return ASSAY_OK;
    }
    size_t place = nearest->count + nearest->waiting;
    if (place == nearest->capacity) {
        RESERVE(arena, nearest->items, nearest->capacity, place + 1);
    }
    Neighbour *items = nearest->items;
    const size_t first = nearest->count > SHORT_LIST ? nearest->count : 0;
    for (; place > first && items[place - 1].distance > neighbour.distance; place--) {
        items[place] = items[place - 1];
    }
    items[place] = neighbour;
    if (first == 0) {
        count_in(nearest, &neighbour, place < nearest->needed || nearest->weight < nearest->k);
        trim(nearest);
    } else if (++nearest->waiting == SHORT_LIST) {
        nearest_settle(nearest);
    }
    return ASSAY_OK;
}

/* Adds up the rows from `first` up to `end`, and returns their weight. */
static double tally(const Neighbour *first, const Neighbour *end, const Target *target,
                    double *sums) {
    double weight = 0;
    memset(sums, 0, target_width(target) * sizeof *sums);
    for (const Neighbour *neighbour = first; neighbour < end; neighbour++) {
        weight += neighbour->weight;
        if (target->kind == TARGET_NUMBERS) {
            /* A running mean, which gives equal values back exactly. */
            *sums += (target->values[neighbour->row] - *sums) * (neighbour->weight / weight);
        } else {
            sums[target->classes[neighbour->row]] += neighbour->weight;
        }
    }
    return weight;
}

void nearest_vote(const Nearest *nearest, double k, const Target *target, double *scratch,
                  double *outputs) {
    const Neighbour *items = nearest->items;
    const Neighbour *last = items;
    for (double weight = last->weight; weight < k && last + 1 < items + nearest->count;) {
        weight += (++last)->weight;
    }
    const Neighbour *first_tied = last;
    while (first_tied > items && first_tied[-1].distance >= last->distance * (1 - TIE_TOLERANCE)) {
        first_tied--;
    }
    const Neighbour *end = last + 1;
    while (end < items + nearest->count && end->distance <= last->distance * (1 + TIE_TOLERANCE)) {
        end++;
    }
    const double inside = tally(items, first_tied, target, outputs);
    const double tied = tally(first_tied, end, target, scratch);
    const double left = fmin(tied, fmax(k - inside, 0));
    if (target->kind == TARGET_NUMBERS) {
        *outputs += (*scratch - *outputs) * (left / (inside + left));
        return;
    }
    /* With whole weights the numerators are exact, so that equal votes stay equal. */
    const double unit = tied == 1 ? 1 : 1 / ldexp(1, ilogb(fmax(tied, 0x1p-1000)));
    for (size_t label = 0; label < target->class_count; label++) {
        outputs[label] = (outputs[label] * (tied * unit) + left * (scratch[label] * unit)) /
                         ((inside + left) * (tied * unit));
    }
}
