/* The expected calibration error (Naeini, Cooper and Hauskrecht 2015), in ten equal bins: of the
 * positive class's probability, or with more classes of the likeliest class's. */
#include "base/parallel.h"
#include "metric/calibration.h"
#include "metric/class_sizes.h"

#include <math.h>

/* A bin's gap within this many standard errors of 0 may be all noise. */
static const double NOISE_REACH = 3;

/* Weighted sums, of what happened less what was claimed. */
typedef struct Gaps {
    const ModelPredictions *predictions;
    double weight;
    double gaps[CALIBRATION_BINS];
    double squares[CALIBRATION_BINS];
} Gaps;

typedef struct Gathering {
    const ModelPredictions *predictions;
    const double *shares;
    double lighten;
    Gaps *pieces;
} Gathering;

static Status gather_piece(Context *context, void *shared, size_t piece) {
    (void)context;
    const Gathering job = *(const Gathering *)shared;
    const ModelPredictions predictions = *job.predictions;
    Gaps sums = {.predictions = job.predictions};
    for (size_t row = piece * PIECE_ROWS; row < (piece + 1) * PIECE_ROWS && row < predictions.count;
         row++) {
        const Forecast claim = forecast_at(&predictions, row);
        const double weight = weight_at(predictions.weights, row) * job.lighten;
        const double truth = job.shares != NULL ? job.shares[claim.label] : claim.happened;
        const double gap = weight * (truth - claim.probability);
        sums.weight += weight;
        sums.gaps[claim.bin] += gap;
        sums.squares[claim.bin] += gap * gap;
    }
    job.pieces[piece] = sums;
    return ASSAY_OK;
}

/* Given `shares`, a claim comes true as often as its class occurs. */
static Status gaps_of(Context *context, const ModelPredictions *predictions, const double *shares,
                      const Gaps **found) {
    const size_t piece_count = predictions->count / PIECE_ROWS + 1;
    Gathering job = {predictions, shares, weights_lighten(predictions->weights, predictions->count),
                     NULL};
    NEW(context->arena, job.pieces, piece_count);
    TRY(piece_count > 1 ? parallel_for(context, piece_count, gather_piece, &job)
                        : gather_piece(context, &job, 0));
    Gaps *sums = job.pieces;
    for (const Gaps *piece = sums + 1; piece < sums + piece_count; piece++) {
        sums->weight += piece->weight;
        for (size_t bin = 0; bin < CALIBRATION_BINS; bin++) {
            sums->gaps[bin] += piece->gaps[bin];
            sums->squares[bin] += piece->squares[bin];
        }
    }
    *found = sums;
    return ASSAY_OK;
}

/* The sum over bins of |sum w (happened - p)|, over the total weight. An empty bin adds 0. */
static double ece_of(const Gaps *sums) {
    double total = 0;
    for (size_t bin = 0; bin < CALIBRATION_BINS; bin++) {
        total += fabs(sums->gaps[bin]);
    }
    return total / sums->weight;
}

static Status gap_statistics(Context *context, const StatisticsRequest *request,
                             const void **statistics) {
    const Gaps *sums = NULL;
    TRY(gaps_of(context, request->predictions, NULL, &sums));
    *statistics = sums;
    return ASSAY_OK;
}

/* Noise of deviation s in a bin with no true gap adds s sqrt(2 / pi) on average. */
static Status measure_gaps(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    const Gaps *sums = input->statistics;
    double noise = 0;
    double variance = 0;
    for (size_t bin = 0; bin < CALIBRATION_BINS; bin++) {
        const double deviation = sqrt(sums->squares[bin]);
        noise += fabs(sums->gaps[bin]) < NOISE_REACH * deviation ? deviation * sqrt(M_2_PI) : 0;
        variance += sums->squares[bin];
    }
    found->value = ece_of(sums);
    found->inflation = variance > 0 ? noise / sqrt(variance) : 0;
    return ASSAY_OK;
}

/* A row's influence is its own gap, with the sign of its bin's. O(1) a row. */
static void fill_influence(const void *source, size_t first, size_t count, double *values) {
    const Gaps *sums = source;
    Forecasts claims;
    forecasts_load(sums->predictions, first, count, &claims);
    for (size_t i = 0; i < count; i++) {
        values[i] = copysign(1, sums->gaps[claims.bins[i]]) *
                    (claims.happened[i] - claims.probabilities[i]);
    }
}

static Status gaps_influence(Context *context, const MetricInput *input, MeanSample *sample) {
    (void)context;
    sample->fill = fill_influence;
    sample->source = input->statistics;
    return ASSAY_OK;
}

static Status chance_ece(Context *context, const MetricInput *input, double *value) {
    const ModelPredictions *predictions = input->predictions;
    const double *shares = NULL;
    TRY(class_shares(context->arena, predictions, &shares));
    const Gaps *sums = NULL;
    TRY(gaps_of(context, predictions, shares, &sums));
    *value = ece_of(sums);
    return ASSAY_OK;
}

const MetricType ece_metric = {
    .entry = {.name = "ece", .summary = "the mean gap between probabilities and what happens"},
    .need = NEEDS_PROBABILITIES,
    .scale = {.lower_is_better = true, .maximum = 1},
    .listing = LISTED_ALWAYS,
    .traits = METRIC_IS_INFLATED,
    .value = measure_gaps,
    .sufficient_statistics = gap_statistics,
    .influence = gaps_influence,
    .no_information = chance_ece,
};
