/* Counting, or weighing, the rows of each actual class. */
#include "metric/class_sizes.h"

#include "base/tally.h"
#include "metric/weighted.h"

/* Each class's sums of weights and of their squares, in a unit near the largest weight. */
static Status weigh_classes(Arena *arena, const Outcomes *outcomes, double **totals,
                            double **squares) {
    const size_t class_count = outcomes->actual.class_count;
    NEW(arena, *totals, class_count);
    NEW(arena, *squares, class_count);
    if (outcomes->weights == NULL) {
        size_t *counts = NULL;
        NEW(arena, counts, class_count);
        tally_codes(outcomes->actual.classes, outcomes->count, class_count, counts);
        for (size_t label = 0; label < class_count; label++) {
            (*totals)[label] = (*squares)[label] = (double)counts[label];
        }
        return ASSAY_OK;
    }
    const double lighten = weights_lighten(outcomes->weights, outcomes->count);
    for (size_t row = 0; row < outcomes->count; row++) {
        const double weight = outcomes->weights[row] * lighten;
        (*totals)[outcomes->actual.classes[row]] += weight;
        (*squares)[outcomes->actual.classes[row]] += weight * weight;
    }
    return ASSAY_OK;
}

Status class_sizes(Arena *arena, const Outcomes *outcomes, const double **sizes) {
    double *totals = NULL;
    double *squares = NULL;
    TRY(weigh_classes(arena, outcomes, &totals, &squares));
    for (size_t label = 0; label < outcomes->actual.class_count; label++) {
        const double total = totals[label];
        totals[label] = squares[label] > 0 ? total * (total / squares[label]) : total > 0;
    }
    *sizes = totals;
    return ASSAY_OK;
}

Status class_shares(Arena *arena, const Outcomes *outcomes, const double **shares) {
    const size_t class_count = outcomes->actual.class_count;
    double *weights = NULL;
    double *squares = NULL;
    TRY(weigh_classes(arena, outcomes, &weights, &squares));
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
