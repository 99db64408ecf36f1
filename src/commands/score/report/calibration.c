/* The reliability table and the parts of the Brier score, with intervals. */
#include "commands/score/report/details.h"

#include <math.h>

#include "infer/interval/adjusted.h"
#include "infer/interval/clusters.h"
#include "infer/interval/proportion.h"
#include "metric/calibration.h"
#include "metric/evaluator.h"

static const struct {
    const char *key;
    const char *label;
    const char *meaning;
    double minimum;
    double maximum;
} parts[BRIER_PART_COUNT] = {
    [BRIER_SCORE] = {"score", "= Brier score", "the mean squared error of the probability", 0, 1},
    [BRIER_RELIABILITY] = {"reliability", "reliability", "miscalibration; 0 is best", 0, 1},
    [BRIER_RESOLUTION] = {"resolution", "- resolution", "how far bins differ; more is better", 0,
                          0.25},
    [BRIER_UNCERTAINTY] = {"uncertainty", "+ uncertainty",
                           "the score of knowing only the base rate", 0, 0.25},
    [BRIER_WITHIN_BINS] = {"within_bins", "+ within bins", "what rounding to a bin's mean hides",
                           -0.05, 0.0525}};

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

static Status tell_bins(Context *context, const Details *details, const Calibration *calibration,
                        double *terms, Value *bins) {
    Value *rows = details->whose == NULL ? NULL : report_loose_list(details->report);
    for (size_t i = 0; i < CALIBRATION_BINS; i++) {
        if (calibration->bins[i].rows == 0) {
            continue;
        }
        Estimate rate;
        TRY(estimate_rate(context, &details->predictions, calibration, i, terms, &rate));
        Value *const places[] = {put_object(bins, NULL), put_object(rows, NULL)};
        for (size_t place = 0; place < COUNT_OF(places); place++) {
            put_number(places[place], "from", (double)i / CALIBRATION_BINS);
            put_number(places[place], "to", (double)(i + 1) / CALIBRATION_BINS);
            put_count(places[place], "n", calibration->bins[i].rows);
            put_number(places[place], "probability", calibration->bins[i].probability);
            put_estimate(places[place], "observed", rate);
        }
        const char *range =
            arena_format(context->arena, "%zu%% to %zu%%", 100 * i / CALIBRATION_BINS,
                         100 * (i + 1) / CALIBRATION_BINS);
        TRY(allocated(range));
        put_text(places[1], "range", range);
    }
    if (details->whose != NULL) {
        const Target *target = &details->predictions.actual;
        View *view = details->predictions.actual.class_count == 2
                         ? report_table(details->report, "calibration", rows,
                                        "Calibration%s: the probability given to '%s', and how "
                                        "often that was the class",
                                        details->whose, target->class_names[scored_class(target)])
                         : report_table(details->report, "calibration", rows,
                                        "Calibration%s: the probability of the likeliest class, "
                                        "and how often it was right",
                                        details->whose);
        view_column(view, "probability", "range", STYLE_PLAIN);
        view_column(view, "rows", "n", STYLE_PLAIN);
        view_column(view, "mean", "probability", STYLE_PERCENT);
        view_column(view, "observed", "observed", STYLE_PERCENT);
    }
    return ASSAY_OK;
}

static void show_parts(const Details *details, const Estimate *estimates) {
    Value *rows = report_loose_list(details->report);
    for (size_t i = 1; i <= BRIER_PART_COUNT; i++) {
        const size_t part = i % BRIER_PART_COUNT; /* the total comes last */
        Value *row = put_object(rows, NULL);
        put_text(row, "part", parts[part].label);
        put_estimate(row, "estimate", estimates[part]);
        put_text(row, "meaning", parts[part].meaning);
    }
    View *view = report_table(
        details->report, "brier", rows, "The parts of the Brier score%s%s",
        details->predictions.actual.class_count == 2 ? "" : " of that probability", details->whose);
    view_column(view, "part", "part", STYLE_PLAIN);
    view_column(view, "value", "estimate", STYLE_PLAIN);
    view_column(view, "meaning", "meaning", STYLE_PLAIN);
    report_method(details->report,
                  "The Brier score is split as by Murphy (1973) over %d equal bins, with intervals "
                  "by the delta method.",
                  CALIBRATION_BINS);
}

Status tell_calibration(Context *context, const Details *details) {
    const ModelPredictions *predictions = &details->predictions;
    Calibration calibration;
    TRY(calibration_of(context, predictions, &calibration));
    double *terms = NULL;
    NEW_UNSET(context->arena, terms, predictions->clusters != NULL ? predictions->count : 0);
    Value *into = put_object(details->card->result, "calibration");
    put_text(into, "class",
             predictions->actual.class_count == 2
                 ? predictions->actual.class_names[scored_class(&predictions->actual)]
                 : NULL);
    TRY(tell_bins(context, details, &calibration, terms, put_list(into, "bins")));
    Value *brier = put_object(into, "brier");
    Estimate estimates[BRIER_PART_COUNT];
    for (size_t part = 0; part < BRIER_PART_COUNT; part++) {
        const Scale scale = {.minimum = parts[part].minimum, .maximum = parts[part].maximum};
        const BrierTerms of_part = {predictions, &calibration, (BrierPart)part};
        MeanSample sample = brier_sample(&of_part);
        sample.wants_shape = part == BRIER_SCORE; /* as the metric has it */
        TRY(estimate_terms(context, sample, scale, &estimates[part]));
        put_estimate(brier, parts[part].key, estimates[part]);
    }
    if (details->whose != NULL) {
        show_parts(details, estimates);
    }
    return ASSAY_OK;
}
