/* `assay power`: the items that a comparison needs, from figures or from a pilot. */
#include "commands/command.h"
#include "commands/power/power.h"
#include "commands/shared/lead_report.h"
#include "commands/shared/missing.h"
#include "commands/shared/prediction_scores.h"
#include "commands/shared/results_input.h"

typedef struct PowerSettings {
    PowerOptions power;
    TextList metrics;
    ResultsOptions results;
} PowerSettings;

static Status read_pilot(Context *context, const PowerSettings *settings,
                         const Arguments *arguments, Report *report, Results *results,
                         Scores *scores) {
    if (settings->metrics.count > 1) {
        return BAD_USAGE(context, "power plans for one metric; give ⟦-m⟧ one name");
    }
    ResultsOptions options = settings->results;
    options.predictions.needs_pairing = !settings->power.unpaired;
    MetricList metrics;
    TRY(read_command_results(context, arguments, &options, &settings->metrics, &metrics, results));
    if (results->prediction_count > 0) {
        return plain_scores_of_predictions(context, results->predictions, results->prediction_count,
                                           metrics, "power", scores);
    }
    const Scores *lead = scores_lead(results->scores, settings->power.unpaired);
    report_lead(results->scores, lead, report, report_root(report));
    *scores = *lead;
    if (scores_are_pooled(lead)) {
        add_reading(context, "Of %zu tasks, the pilot is all items, pooled.",
                    scores_benchmark_count(results->scores));
    }
    return ASSAY_OK;
}

static Status execute(Context *context, const void *opaque, const Arguments *arguments,
                      Report *report) {
    const PowerSettings *settings = opaque;
    const bool has_pilot = arguments->input_count > 0;
    TRY(power_check_options(context, &settings->power, has_pilot));
    if (!has_pilot && settings->results.scores.cluster != NULL) {
        return BAD_USAGE(
            context,
            "⟦--cluster⟧ names a pilot's column; with figures, give ⟦--cluster-size⟧ and ⟦--icc⟧");
    }
    Results results;
    Scores scores;
    if (has_pilot) {
        TRY(read_pilot(context, settings, arguments, report, &results, &scores));
    }
    TRY(power_analyse(context, has_pilot ? &scores : NULL, &settings->power, report,
                      report_root(report)));
    return has_pilot ? tell_missing(context, &results, settings->power.unpaired, report) : ASSAY_OK;
}

static const Parameter parameters[] = {
    {.name = "metric",
     .kind = PARAMETER_LIST,
     .offset = offsetof(PowerSettings, metrics),
     .placeholder = "NAME",
     .letter = 'm',
     .help = "the pilot's metric; for predictions, a mean over rows (default: accuracy or mse)"},
    {0},
};

static const Example examples[] = {
    {"How many items show a difference of 3 points?", "assay power --sd 0.3 --difference 0.03"},
    {"What can 500 items show?", "assay power --sd 0.3 --items 500"},
    {"Measure the spread from a pilot", "assay power pilot.csv --difference 0.02"},
    {"Allow for five questions on each passage",
     "assay power --sd 0.3 --difference 0.03 --cluster-size 5 --icc 0.2"},
    {0},
};

static const PlacedGroup groups[] = {
    {&power_options, offsetof(PowerSettings, power)},
    RESULTS_GROUPS(PowerSettings, results),
    {0},
};

static const LeftOutFlag left_out[] = {
    {"chance", "looks for no floor, as ⟦`assay ceiling`⟧ does"},
    {"weight", "counts each row once"},
    {0},
};

const Command power_command = {
    .entry = {"power", "the items needed to detect a difference, or what given items can show",
              parameters, sizeof(PowerSettings)},
    .usage = "[FILE...]",
    .description =
        "Plans a comparison of two models. Finds how many test items it takes to detect a given "
        "difference, or the smallest difference that a given number can detect. The spread of the "
        "scores comes from ⟦--sd⟧, or from a pilot's scores or predictions.",
    .examples = examples,
    .groups = groups,
    .left_out = left_out,
    .max_inputs = SIZE_MAX,
    .execute = execute,
};
