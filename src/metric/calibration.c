/* The reliability table, and the parts of the Brier score. */
#include "metric/calibration.h"

#include <float.h>
#include <math.h>

#include "base/moments.h"
#include "base/parallel.h"
#include "base/processor.h"

/* How far the mean of equal probabilities can be from them. */
static const double ROUNDING = 2 * DBL_EPSILON;

KERNEL void load(const ModelPredictions *predictions, size_t first, size_t count,
                 Forecasts *forecasts) {
    forecasts->count = count;
    if (predictions->model.probabilities != NULL || predictions->actual.class_count != 2) {
        for (size_t i = 0; i < count; i++) {
            const Forecast forecast = forecast_at(predictions, first + i);
            forecasts->probabilities[i] = forecast.probability;
            forecasts->happened[i] = forecast.happened;
            forecasts->bins[i] = (int32_t)forecast.bin;
        }
        return;
    }
    const int32_t negative = 1 - scored_class(&predictions->actual);
    const int32_t *classes = predictions->actual.classes + first;
    const double *scores = predictions->model.scores + first;
    for (size_t i = 0; i < count; i++) {
        const int32_t bin = (int32_t)(scores[i] * CALIBRATION_BINS);
        forecasts->probabilities[i] = fabs(scores[i]);
        forecasts->happened[i] = classes[i] ^ negative;
        forecasts->bins[i] = bin < CALIBRATION_BINS ? bin : CALIBRATION_BINS - 1;
    }
}

WITH_AVX2 static void load_avx2(const ModelPredictions *predictions, size_t first, size_t count,
                                Forecasts *forecasts) {
    load(predictions, first, count, forecasts);
}

void forecasts_load(const ModelPredictions *predictions, size_t first, size_t count,
                    Forecasts *forecasts) {
    if (HAS_AVX2()) {
        load_avx2(predictions, first, count, forecasts);
    } else {
        load(predictions, first, count, forecasts);
    }
}

typedef struct BinSums {
    size_t rows;
    Sum weight;
    Sum squared_weight;
    Sum probability;
    Sum events;
} BinSums;

typedef struct Binning {
    const ModelPredictions *predictions;
    double lighten;
    BinSums (*pieces)[CALIBRATION_BINS];
} Binning;

static void add_forecasts(const Forecasts *forecasts, const double *weights, double lighten,
                          BinSums *bins) {
    for (size_t i = 0; i < forecasts->count; i++) {
        BinSums *bin = &bins[forecasts->bins[i]];
        if (weights == NULL) { /* sums of whole numbers lose nothing */
            bin->squared_weight.rounded = bin->weight.rounded = (double)(int64_t)++bin->rows;
            bin->events.rounded += forecasts->happened[i];
            sum_add(&bin->probability, forecasts->probabilities[i]);
            continue;
        }
        const double weight = weights[i] * lighten;
        bin->rows += weight > 0;
        sum_add(&bin->weight, weight);
        sum_add(&bin->squared_weight, weight * weight);
        sum_add(&bin->probability, weight * forecasts->probabilities[i]);
        sum_add(&bin->events, weight * forecasts->happened[i]);
    }
}

static Status bin_piece(Context *context, void *shared, size_t piece) {
    const Binning *binning = shared;
    const ModelPredictions *predictions = binning->predictions;
    Forecasts forecasts;
    for (size_t first = piece * PIECE_ROWS;
         first < (piece + 1) * PIECE_ROWS && first < predictions->count; first += BLOCK_ROWS) {
        forecasts_load(predictions, first, block_length(predictions->count, first), &forecasts);
        add_forecasts(&forecasts,
                      predictions->weights == NULL ? NULL : predictions->weights + first,
                      binning->lighten, binning->pieces[piece]);
    }
    return progress_poll(context);
}

static void sum_join(Sum *sum, Sum other) {
    sum_add(sum, other.rounded);
    sum->lost += other.lost;
}

static BinSums join_pieces(const Binning *binning, size_t piece_count, size_t bin) {
    BinSums sums = {0};
    for (size_t piece = 0; piece < piece_count; piece++) {
        const BinSums *own = &binning->pieces[piece][bin];
        sums.rows += own->rows;
        sum_join(&sums.weight, own->weight);
        sum_join(&sums.squared_weight, own->squared_weight);
        sum_join(&sums.probability, own->probability);
        sum_join(&sums.events, own->events);
    }
    return sums;
}

Status calibration_of(Context *context, const ModelPredictions *predictions, Calibration *found) {
    const size_t piece_count = (predictions->count + PIECE_ROWS - 1) / PIECE_ROWS;
    Binning binning = {predictions, weights_lighten(predictions->weights, predictions->count),
                       NULL};
    NEW(context->arena, binning.pieces, piece_count);
    TRY(parallel_for(context, piece_count, bin_piece, &binning));
    double total = 0;
    double events = 0;
    double expected = 0;
    for (size_t i = 0; i < CALIBRATION_BINS; i++) {
        const BinSums sums = join_pieces(&binning, piece_count, i);
        const double weight = sum_total(sums.weight);
        found->bins[i] =
            (CalibrationBin){.rows = sums.rows,
                             .effective_count = weight * weight / sum_total(sums.squared_weight),
                             .probability = sum_total(sums.probability) / weight,
                             .rate = sum_total(sums.events) / weight};
        total += weight;
        events += sum_total(sums.events);
        expected += sum_total(sums.probability);
    }
    found->probability = expected / total;
    found->rate = events / total;
    return ASSAY_OK;
}

/* With a bin's mean probability P and rate Y, and the overall rate R, the parts are the means of
 * (P - Y)^2, (Y - R)^2 and (happened - R)^2. Each term adds a part of mean 0, for its influence. */
static inline double brier_term(BrierPart part, double probability, double happened,
                                const CalibrationBin *bin, double rate) {
    const double error = probability - happened;
    const double surprise = happened - rate;
    const double bin_error = bin->probability - bin->rate;
    const double bin_surprise = bin->rate - rate;
    const double offset = probability - bin->probability;
    switch (part) {
    case BRIER_SCORE:
        return error * error;
    case BRIER_RELIABILITY:
        return bin_error * (2 * error - bin_error);
    case BRIER_RESOLUTION:
        return bin_surprise * (2 * surprise - bin_surprise);
    case BRIER_UNCERTAINTY:
        return surprise * surprise;
    default:
        return fabs(offset) <= ROUNDING ? 0 : offset * (offset - 2 * (happened - bin->rate));
    }
}

KERNEL void fill_part(BrierPart part, const Calibration *calibration, const Forecasts *forecasts,
                      double *restrict values) {
    for (size_t i = 0; i < forecasts->count; i++) {
        values[i] = brier_term(part, forecasts->probabilities[i], forecasts->happened[i],
                               &calibration->bins[forecasts->bins[i]], calibration->rate);
    }
}

static void fill_brier_terms(const void *source, size_t first, size_t count, double *values) {
    const BrierTerms *terms = source;
    Forecasts forecasts;
    forecasts_load(terms->predictions, first, count, &forecasts);
#pragma GCC unroll 8 /* so that each part has a loop of its own */
    for (BrierPart part = 0; part < BRIER_PART_COUNT; part++) {
        if (part == terms->part) {
            fill_part(part, terms->calibration, &forecasts, values);
        }
    }
}

MeanSample brier_sample(const BrierTerms *terms) {
    MeanSample sample = sample_of_rows(terms->predictions);
    sample.fill = fill_brier_terms;
    sample.source = terms;
    return sample;
}
