/* Intervals for a reliability table and for the parts of the Brier score. */
#include "infer/reliability.h"

#include <math.h>

#include "infer/interval.h"

/* Resolution and uncertainty are at most p (1 - p); the last follows from a bin's width. */
static const Scale ranges[BRIER_PART_COUNT] = {
    [BRIER_SCORE] = {.maximum = 1},
    [BRIER_RELIABILITY] = {.maximum = 1},
    [BRIER_RESOLUTION] = {.maximum = 0.25},
    [BRIER_UNCERTAINTY] = {.maximum = 0.25},
    [BRIER_WITHIN_BINS] = {.minimum = -0.05, .maximum = 0.0525}};

static Status estimate_default(Context *context, const ModelPredictions *predictions,
                               Statistic statistic, Estimate *estimate) {
    const SamplingDesign design = design_of_rows(predictions);
    Inference inference;
    TRY(infer_mean(context, &statistic, &design, (IntervalRequest){0}, &inference));
    *estimate = inference.estimate;
    return ASSAY_OK;
}

/* Independent rows need only the bin's counts. With clusters, `terms` holds each row's outcome. */
static Status estimate_rate(Context *context, const ModelPredictions *predictions, size_t index,
                            double *terms, Reliability *found) {
    const CalibrationBin *bin = &found->calibration.bins[index];
    const SampleSummary counts = {.value = bin->rate, .effective_rows = bin->effective_count};
    Statistic rate = share_statistic(&counts);
    if (predictions->clusters != NULL) {
        for (size_t row = 0; row < predictions->count; row++) {
            const Forecast forecast = forecast_at(predictions, row);
            terms[row] = forecast.bin == index ? (double)forecast.happened : NAN;
        }
        rate = mean_statistic((MeanSample){.values = terms, .count = predictions->count},
                              SHARE_SCALE, IS_PROPORTION);
    }
    return estimate_default(context, predictions, rate, &found->rates[index]);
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
            TRY(estimate_rate(context, predictions, bin, terms, found));
        }
    }
    for (size_t part = 0; part < BRIER_PART_COUNT; part++) {
        const BrierTerms of_part = {predictions, calibration, (BrierPart)part};
        const Statistic mean = mean_statistic(brier_sample(&of_part), ranges[part],
                                              part == BRIER_SCORE ? 0 : IS_UNADJUSTED);
        TRY(estimate_default(context, predictions, mean, &found->brier[part]));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
