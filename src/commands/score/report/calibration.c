/* Telling the reliability table and the parts of the Brier score. */
#include "commands/score/report/parts.h"

static const struct {
    const char *key;
    const char *label;
    const char *meaning;
} parts[BRIER_PART_COUNT] = {
    [BRIER_SCORE] = {"score", "= Brier score", "the mean squared error of the probability"},
    [BRIER_RELIABILITY] = {"reliability", "reliability", "miscalibration; 0 is best"},
    [BRIER_RESOLUTION] = {"resolution", "- resolution", "how far bins differ; more is better"},
    [BRIER_UNCERTAINTY] = {"uncertainty", "+ uncertainty",
                           "the score of knowing only the base rate"},
    [BRIER_WITHIN_BINS] = {"within_bins", "+ within bins", "what rounding to a bin's mean hides"}};

static void put_bins(const DetailsReport *details, bool with_ranges, Value *list) {
    const Reliability *reliability = details->found->reliability;
    for (size_t i = 0; i < CALIBRATION_BINS; i++) {
        const CalibrationBin *bin = &reliability->calibration.bins[i];
        if (bin->rows == 0) {
            continue;
        }
        Value *row = put_object(list, NULL);
        put_number(row, "from", (double)i / CALIBRATION_BINS);
        put_number(row, "to", (double)(i + 1) / CALIBRATION_BINS);
        put_count(row, "n", bin->rows);
        put_number(row, "probability", bin->probability);
        put_estimate(row, "observed", reliability->rates[i]);
        if (with_ranges) {
            put_text(row, "range",
                     phrase(details->arena, "%zu%% to %zu%%", 100 * i / CALIBRATION_BINS,
                            100 * (i + 1) / CALIBRATION_BINS));
        }
    }
}

static void show_bins(const DetailsReport *details, const char *event) {
    Value *rows = report_loose_list(details->report);
    put_bins(details, true, rows);
    View *view = event != NULL
                     ? report_table(details->report, "calibration", rows,
                                    "Calibration%s: the probability given to '%s', and how "
                                    "often that was the class",
                                    details->whose, event)
                     : report_table(details->report, "calibration", rows,
                                    "Calibration%s: the probability of the likeliest class, "
                                    "and how often it was right",
                                    details->whose);
    view_column(view, "probability", "range", STYLE_PLAIN);
    view_column(view, "rows", "n", STYLE_PLAIN);
    view_column(view, "mean", "probability", STYLE_PERCENT);
    view_column(view, "observed", "observed", STYLE_PERCENT);
}

static void show_parts(const DetailsReport *details, const char *event) {
    Value *rows = report_loose_list(details->report);
    for (size_t i = 1; i <= BRIER_PART_COUNT; i++) {
        const size_t part = i % BRIER_PART_COUNT; /* the total comes last */
        Value *row = put_object(rows, NULL);
        put_text(row, "part", parts[part].label);
        put_estimate(row, "estimate", details->found->reliability->brier[part]);
        put_text(row, "meaning", parts[part].meaning);
    }
    View *view = report_table(details->report, "brier", rows,
                              event != NULL ? "The parts of the Brier score%s"
                                            : "The parts of the Brier score of that probability%s",
                              details->whose);
    view_column(view, "part", "part", STYLE_PLAIN);
    view_column(view, "value", "estimate", STYLE_PLAIN);
    view_column(view, "meaning", "meaning", STYLE_PLAIN);
    report_method(details->report,
                  "The Brier score is split as by Murphy (1973) over %d equal bins, with intervals "
                  "by the delta method.",
                  CALIBRATION_BINS);
}

void tell_calibration(const DetailsReport *details) {
    const char *event = details->found->reliability->event;
    Value *into = put_object(details->card->result, "calibration");
    put_text(into, "class", event);
    put_bins(details, false, put_list(into, "bins"));
    Value *brier = put_object(into, "brier");
    for (size_t part = 0; part < BRIER_PART_COUNT; part++) {
        put_estimate(brier, parts[part].key, details->found->reliability->brier[part]);
    }
    if (details->whose != NULL) {
        show_bins(details, event);
        show_parts(details, event);
    }
}
