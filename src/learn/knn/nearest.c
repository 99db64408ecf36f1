/* The rows nearest to one point, and what they predict. */
#include "learn/knn/nearest.h"

#include <math.h>
#include <string.h>

/* Distances this close, relatively, are equal: 5.1 - 5.0 and 5.0 - 4.9 differ by rounding alone. */
static const double TIE_TOLERANCE = 1e-10;

static Status append(Arena *arena, NeighbourList *list, Neighbour neighbour) {
    if (list->count == list->capacity) {
        RESERVE(arena, list->items, list->capacity, list->count + 1);
    }
    list->items[list->count++] = neighbour;
    return ASSAY_OK;
}

static void sift_last_up(NeighbourList *heap) {
    size_t place = heap->count - 1;
    const Neighbour moved = heap->items[place];
    for (; place > 0 && heap->items[(place - 1) / 2].distance < moved.distance;
         place = (place - 1) / 2) {
        heap->items[place] = heap->items[(place - 1) / 2];
    }
    heap->items[place] = moved;
}

static Neighbour pop(NeighbourList *heap) {
    Neighbour *items = heap->items;
    const Neighbour top = items[0];
    const Neighbour moved = items[--heap->count];
    size_t place = 0;
    for (size_t child = 1; child < heap->count; child = 2 * place + 1) {
        child += items[child + 1].distance > items[child].distance;
        if (items[child].distance <= moved.distance) {
            break;
        }
        items[place] = items[child];
        place = child;
    }
    items[place] = moved;
    return top;
}

static double places_taken(const Nearest *nearest, const Neighbour *neighbour) {
    return neighbour->weight < nearest->k ? neighbour->weight : nearest->k;
}

Status nearest_offer(Arena *arena, Nearest *nearest, Neighbour neighbour) {
    NeighbourList *heap = &nearest->heap;
    if (neighbour.distance > nearest->radius) {
        return ASSAY_OK;
    }
    TRY(append(arena, heap, neighbour));
    sift_last_up(heap);
    nearest->heap_weight += places_taken(nearest, &neighbour);
    while (heap->count > 1 &&
           nearest->heap_weight - places_taken(nearest, heap->items) >= nearest->k) {
        const Neighbour dropped = pop(heap);
        nearest->heap_weight -= places_taken(nearest, &dropped);
        if (dropped.distance <= heap->items[0].distance * (1 + TIE_TOLERANCE)) {
            TRY(append(arena, &nearest->others, dropped));
        }
    }
    if (nearest->heap_weight >= nearest->k) {
        nearest->radius = heap->items[0].distance * (1 + TIE_TOLERANCE);
    }
    return ASSAY_OK;
}

/* Adds up the rows with distances from `least` to `most`, and returns their weight. */
static double tally(const Nearest *nearest, const Target *target, double least, double most,
                    double *sums) {
    const size_t held = nearest->heap.count;
    double weight = 0;
    memset(sums, 0, target_width(target) * sizeof *sums);
    for (size_t index = 0; index < held + nearest->others.count; index++) {
        const Neighbour *neighbour =
            index < held ? &nearest->heap.items[index] : &nearest->others.items[index - held];
        if (neighbour->distance < least || neighbour->distance > most) {
            continue;
        }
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

void nearest_vote(const Nearest *nearest, const Target *target, double *scratch, double *outputs) {
    const double edge = nearest->heap.items[0].distance * (1 - TIE_TOLERANCE);
    const double inside = tally(nearest, target, 0, nextafter(edge, -1), outputs);
    const double tied = tally(nearest, target, edge, nearest->radius, scratch);
    const double left = fmin(tied, fmax(nearest->k - inside, 0));
    if (target->kind == TARGET_NUMBERS) {
        *outputs += (*scratch - *outputs) * (left / (inside + left));
        return;
    }
    /* With whole weights the numerators are exact, so that equal votes stay equal. */
    const double unit = 1 / ldexp(1, ilogb(fmax(tied, 0x1p-1000)));
    for (size_t label = 0; label < target->class_count; label++) {
        outputs[label] = (outputs[label] * (tied * unit) + left * (scratch[label] * unit)) /
                         ((inside + left) * (tied * unit));
    }
}
