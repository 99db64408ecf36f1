/* The test rows as two classes: their weights, and how many independent rows those are worth. */
#include "base/moments.h"
#include "infer/operating_point.h"
#include <math.h>

/* Sums of weights and of their squares, for each class. */
typedef struct Kish {
    Sum weights[2];
    double squares[2];
} Kish;

static void kish_add(Kish *kish, bool is_positive, double weight) {
    sum_add(&kish->weights[is_positive], weight);
    kish->squares[is_positive] += weight * weight;
}

static ClassWeights kish_counts(const Kish *kish) {
    return (ClassWeights){pow(sum_total(kish->weights[0]), 2) / kish->squares[0],
                          pow(sum_total(kish->weights[1]), 2) / kish->squares[1]};
}

/* Whole weights stay whole where their sum allows, which keeps the hull exact. */
static double weight_unit_of(const Predictions *predictions) {
    double greatest = 0;
    double total = 0;
    for (size_t row = 0; predictions->weights != NULL && row < predictions->row_count; row++) {
        greatest = fmax(greatest, predictions->weights[row]);
        total += predictions->weights[row];
    }
    if (total == 0 || (total >= 1 && total <= 0x1p31)) {
        return 1;
    }
    return ldexp(1, ilogb(greatest) + (greatest < 0x1p1023));
}

Status test_rows_of(Context *context, const Predictions *predictions, int32_t positive,
                    TestRows *rows) {
    const Column *clusters = predictions->clusters;
    *rows = (TestRows){.predictions = predictions,
                       .positive = positive,
                       .weight_unit = weight_unit_of(predictions),
                       .units = clusters != NULL ? clusters->codes : predictions->items,
                       .unit_count =
                           clusters != NULL ? clusters->level_count : predictions->item_count};
    const ArenaMark mark = arena_mark(context->arena);
    double(*unit_weights)[2];
    NEW(context->arena, unit_weights, rows->unit_count);
    Kish by_row = {0};
    Kish by_unit = {0};
    for (size_t row = 0; row < predictions->row_count; row++) {
        const bool is_positive = predictions->actual.classes[row] == positive;
        const double weight = test_row_weight(rows, row);
        kish_add(&by_row, is_positive, weight);
        if (rows->units != NULL) {
            unit_weights[rows->units[row]][is_positive] += weight;
        }
    }
    for (size_t unit = 0; unit < rows->unit_count; unit++) {
        kish_add(&by_unit, false, unit_weights[unit][0]);
        kish_add(&by_unit, true, unit_weights[unit][1]);
    }
    arena_rewind(context->arena, mark);
    rows->totals = (ClassWeights){sum_total(by_row.weights[0]), sum_total(by_row.weights[1])};
    rows->effective_rows = kish_counts(&by_row);
    rows->effective_units = kish_counts(rows->units != NULL ? &by_unit : &by_row);
    rows->unit_count = rows->units != NULL ? rows->unit_count : predictions->row_count;
    return ASSAY_OK;
}

Status costed_rows_of(Context *context, const TestRows *rows, TestRows *costed,
                      ClassWeights *means) {
    const Predictions *source = rows->predictions;
    const double totals[2] = {rows->totals.negatives, rows->totals.positives};
    Sum sums[2] = {0};
    for (size_t row = 0; row < source->row_count; row++) {
        const bool side = source->actual.classes[row] == rows->positive;
        if (source->error_costs[side] != NULL) {
            sum_add(&sums[side], test_row_weight(rows, row) / totals[side] *
                                     source->error_costs[side]->numbers[row]);
        }
    }
    const double mean[2] = {sum_total(sums[0]), sum_total(sums[1])};
    *means = (ClassWeights){source->error_costs[0] != NULL ? mean[0] : NAN,
                            source->error_costs[1] != NULL ? mean[1] : NAN};
    Predictions *weighed;
    double *weights;
    NEW(context->arena, weighed, 1);
    NEW_UNSET(context->arena, weights, source->row_count);
    for (size_t row = 0; row < source->row_count; row++) {
        const bool side = source->actual.classes[row] == rows->positive;
        const Column *costs = source->error_costs[side];
        weights[row] = test_row_weight(rows, row) *
                       (costs != NULL && mean[side] > 0 ? costs->numbers[row] / mean[side] : 1);
    }
    *weighed = *source;
    weighed->weights = weights;
    return test_rows_of(context, weighed, rows->positive, costed);
}
