/* Cells follow the bits of the lesser of p and 1 - p, so that they are about even in the logit and
 * a row needs no logarithm. */
#include "metric/risk_groups.h"

#include <math.h>
#include <string.h>

enum {
    FRACTION_BITS = 6,
    SIDE_CELLS = (49 << FRACTION_BITS) + 1, /* from 2^-50, which is below 1e-15, to 1/2 */
    FIRST_CELL = (1023 - 50) << FRACTION_BITS,
    CELLS = 4 * SIDE_CELLS
};

static double tail_of(double probability) {
    return clipped_share(probability < 1 - probability ? probability : 1 - probability);
}

size_t risk_cell(double probability, double happened) {
    const double tail = tail_of(probability);
    uint64_t bits = 0;
    memcpy(&bits, &tail, sizeof bits);
    const size_t step = (bits >> (52U - FRACTION_BITS)) - FIRST_CELL;
    const size_t sides[] = {step, 2 * SIDE_CELLS - 1 - step};
    return 2 * sides[probability > 0.5] + (happened > 0);
}

typedef struct CellSums {
    double weight;
    double squared_weights;
    double tails;
} CellSums;

Status risk_groups_of(Context *context, const ModelPredictions *predictions, RiskGroups *groups) {
    CellSums *cells = NULL;
    int32_t *places = NULL;
    NEW(context->arena, cells, CELLS);
    NEW(context->arena, places, CELLS);
    *groups = (RiskGroups){.places = places};
    NEW_UNSET(context->arena, groups->items, CELLS);
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    double total = 0;
    Forecasts block;
    for (size_t first = 0; first < predictions->count; first += BLOCK_ROWS) {
        forecasts_load(predictions, first, block_length(predictions->count, first), &block);
        for (size_t i = 0; i < block.count; i++) {
            const double weight = weight_at(predictions->weights, first + i) * lighten;
            CellSums *cell = &cells[risk_cell(block.probabilities[i], block.happened[i])];
            cell->weight += weight;
            cell->squared_weights += weight * weight;
            cell->tails += weight * tail_of(block.probabilities[i]);
            total += weight;
        }
    }
    for (size_t index = 0; index < CELLS; index++) {
        const CellSums *cell = &cells[index];
        if (cell->weight > 0) {
            const double tail = cell->tails / cell->weight;
            const double logit = log(tail / (1 - tail));
            places[index] = (int32_t)groups->count;
            groups->items[groups->count++] =
                (RiskGroup){index < CELLS / 2 ? logit : -logit, (double)(index % 2),
                            cell->weight / total, cell->squared_weights / total / total};
        }
    }
    return progress_poll(context);
}
