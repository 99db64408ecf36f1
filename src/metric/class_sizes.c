/* Counting, or weighing, the rows of each actual class. */
#include "metric/class_sizes.h"

#include <math.h>

#include "data/levels.h"
#include "metric/weighted.h"

/* Each class's sums of weights and of their squares, in a unit near the largest weight. */
static Status weigh_classes(Arena *arena, const ModelPredictions *predictions, double **totals,
                            double **squares) {
    const size_t class_count = predictions->actual.class_count;
    NEW(arena, *totals, class_count);
    NEW(arena, *squares, class_count);
    if (predictions->weights == NULL) {
        size_t *counts = NULL;
        NEW(arena, counts, class_count);
        count_codes(predictions->actual.summary, predictions->actual.classes, predictions->count,
                    class_count, counts);
        for (size_t label = 0; label < class_count; label++) {
            (*totals)[label] = (*squares)[label] = (double)counts[label];
        }
        return ASSAY_OK;
    }
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    for (size_t row = 0; row < predictions->count; row++) {
        const double weight = predictions->weights[row] * lighten;
        (*totals)[predictions->actual.classes[row]] += weight;
        (*squares)[predictions->actual.classes[row]] += weight * weight;
    }
    return ASSAY_OK;
}

Status class_sizes(Arena *arena, const ModelPredictions *predictions, const double **sizes) {
    double *totals = NULL;
    double *squares = NULL;
    TRY(weigh_classes(arena, predictions, &totals, &squares));
    for (size_t label = 0; label < predictions->actual.class_count; label++) {
        const double total = totals[label];
        totals[label] = squares[label] > 0 ? total * (total / squares[label]) : total > 0;
    }
    *sizes = totals;
    return ASSAY_OK;
}

Status class_shares(Arena *arena, const ModelPredictions *predictions, const double **shares) {
    const size_t class_count = predictions->actual.class_count;
    double *weights = NULL;
    double *squares = NULL;
    TRY(weigh_classes(arena, predictions, &weights, &squares));
    double total = 0;
    for (size_t label = 0; label < class_count; label++) {
        total += weights[label];
    }
    for (size_t label = 0; label < class_count; label++) {
        weights[label] /= total;
    }
    *shares = weights;
    return ASSAY_OK;
}

ClassBalance class_balance(const double *sizes, const Target *target) {
    ClassBalance balance = {.smallest = INFINITY};
    double largest = 0;
    double inverses = 0;
    for (size_t label = 0; label < target->class_count; label++) {
        if (sizes[label] > 0) {
            balance.classes++;
            balance.smallest = fmin(balance.smallest, sizes[label]);
            balance.outside_largest += fmin(largest, sizes[label]);
            largest = fmax(largest, sizes[label]);
            inverses += 1 / sizes[label];
        }
    }
    balance.harmonic_mean = balance.classes / inverses;
    return balance;
}
