/* Intervals for a reliability table and for the parts of the Brier score. */
#include "infer/interval/reliability.h"

#include <math.h>

#include "infer/interval/adjusted.h"
#include "infer/interval/clusters.h"
#include "infer/interval/proportion.h"
#include "metric/evaluator.h"

/* Resolution and uncertainty are at most p (1 - p); the last follows from a bin's width. */
static const Scale ranges[BRIER_PART_COUNT] = {
    [BRIER_SCORE] = {.maximum = 1},
    [BRIER_RELIABILITY] = {.maximum = 1},
    [BRIER_RESOLUTION] = {.maximum = 0.25},
    [BRIER_UNCERTAINTY] = {.maximum = 0.25},
    [BRIER_WITHIN_BINS] = {.minimum = -0.05, .maximum = 0.0525}};

static Status estimate_terms(Context *context, MeanSample sample, Scale scale, Estimate *estimate) {
    if (sample.clusters != NULL) {
        return cluster_mean_interval(context, &sample, scale, false, estimate);
    }
    MeanError found;
    TRY(mean_error(context, &sample, &found));
    *estimate = sample.wants_shape ? adjusted_t_interval(context, found, scale)
                                   : mean_t_interval(found, false, scale, context->level);
    return ASSAY_OK;
}

static Status estimate_rate(Context *context, const ModelPredictions *predictions,
                            const Calibration *calibration, size_t index, double *terms,
                            Estimate *rate) {
    const CalibrationBin *bin = &calibration->bins[index];
    if (predictions->clusters == NULL) {
        *rate = share_interval(context, NULL, bin->rate, bin->effective_count);
        return ASSAY_OK;
    }
    for (size_t row = 0; row < predictions->count; row++) {
        const Forecast forecast = forecast_at(predictions, row);
        terms[row] = forecast.bin == index ? (double)forecast.happened : NAN;
    }
    MeanSample sample = sample_of_rows(predictions);
    sample.values = terms;
    return cluster_mean_interval(context, &sample, (Scale){.maximum = 1}, true, rate);
}

Status estimate_reliability(Context *context, const ModelPredictions *predictions,
                            Reliability *found) {
    const ArenaMark mark = arena_mark(context->arena);
    const Target *target = &predictions->actual;
    found->event = target->class_count == 2 ? target->class_names[scored_class(target)] : NULL;
    const Calibration *calibration = &found->calibration;
    TRY(calibration_of(context, predictions, &found->calibration));
    double *terms = NULL;
    NEW_UNSET(context->arena, terms, predictions->clusters != NULL ? predictions->count : 0);
    for (size_t bin = 0; bin < CALIBRATION_BINS; bin++) {
        if (calibration->bins[bin].rows > 0) {
            TRY(estimate_rate(context, predictions, calibration, bin, terms, &found->rates[bin]));
        }
    }
    for (size_t part = 0; part < BRIER_PART_COUNT; part++) {
        const BrierTerms of_part = {predictions, calibration, (BrierPart)part};
        MeanSample sample = brier_sample(&of_part);
        sample.wants_shape = part == BRIER_SCORE; /* as the metric has it */
        TRY(estimate_terms(context, sample, ranges[part], &found->brier[part]));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
