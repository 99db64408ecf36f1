/* Binned residuals. */
#include "metric/residuals.h"

#include <math.h>

#include "metric/weighted.h"

enum { ROWS_PER_BIN = 40, MIN_ROWS_IN_BIN = 10 };

typedef struct BinSums {
    size_t rows;
    double weight;
    double predicted; /* this and the rest are weighted sums */
    double residual;
    double squares;
} BinSums;

void bin_residuals(const ModelPredictions *predictions, BinnedResiduals *found) {
    const ValueRange range =
        range_widen(EMPTY_RANGE, predictions->model.values, predictions->count);
    const double count = fmin(MAX_RESIDUAL_BINS, ceil((double)predictions->count / ROWS_PER_BIN));
    const double scale = count / (range.greatest - range.least);
    BinSums bins[MAX_RESIDUAL_BINS] = {0};
    for (size_t row = 0; row < predictions->count; row++) {
        const double predicted = predictions->model.values[row];
        const double residual = predictions->actual.values[row] - predicted;
        const double weight = weight_at(predictions->weights, row);
        const double place = (predicted - range.least) * scale;
        BinSums *bin = &bins[(size_t)(place < count ? place : count - 1)];
        bin->rows += weight > 0;
        bin->weight += weight;
        bin->predicted += weight * predicted;
        bin->residual += weight * residual;
        bin->squares += weight * residual * residual;
    }
    found->count = 0;
    for (const BinSums *bin = bins; bin < bins + MAX_RESIDUAL_BINS; bin++) {
        if (bin->rows >= MIN_ROWS_IN_BIN) {
            const double mean = bin->residual / bin->weight;
            found->bins[found->count++] =
                (ResidualBin){bin->predicted / bin->weight, mean,
                              sqrt(fmax(0, bin->squares / bin->weight - mean * mean))};
        }
    }
}
