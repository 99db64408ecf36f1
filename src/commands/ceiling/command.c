/* `assay ceiling`: whether a benchmark can still tell its best models apart. */
#include "commands/command.h"
#include "commands/ceiling/report.h"
#include "commands/shared/missing_report.h"
#include "commands/shared/results_input.h"
#include "commands/shared/study_report.h"
#include <math.h>

typedef struct CeilingSettings {
    TextList metrics;
    ResultsOptions input;
    CeilingOptions ceiling;
} CeilingSettings;

static Status execute(Context *context, const void *opaque, const Arguments *arguments,
                      Report *report) {
    CeilingSettings settings = *(const CeilingSettings *)opaque;
    if (settings.ceiling.baseline != NULL && !isnan(settings.input.scores.chance)) {
        return BAD_USAGE(context,
                         "⟦--baseline⟧ and ⟦--chance⟧ both set the floor; give one of them");
    }
    if (settings.metrics.count > 1) {
        return BAD_USAGE(context, "a ceiling check is of one metric; give ⟦-m⟧ just one");
    }
    settings.input.predictions.needs_pairing = true;
    settings.input.predictions.needs_rivals = true;
    settings.input.predictions.takes_limits = true;
    settings.input.judges_items = true;
    MetricList metrics;
    Results results;
    TRY(read_command_results(context, arguments, &settings.input, &settings.metrics, &metrics,
                             &results));
    CeilingCheck check;
    TRY(ceiling_of_results(context, &results, metrics, &settings.input.scores, &settings.ceiling,
                           &check));
    TRY(report_ceiling(context, &check, report, report_root(report)));
    describe_results(context->arena, &results, report);
    return tell_missing(context, &results, false, report);
}

static const Parameter ceiling_parameters[] = {
    {PARAMETER(NUMBER, "margin", CeilingOptions, margin), .minimum = 0, .maximum = INFINITY,
     .placeholder = "X", .help = "the least room that matters, in the scores' own unit"},
    {0},
};

const OptionGroup ceiling_options = {"Ceiling check", ceiling_parameters};

static const Parameter parameters[] = {
    {METRIC_PARAMETER(CeilingSettings), .placeholder = "NAME",
     .help = "the metric to judge by, in place of the evident one"},
    {PARAMETER(TEXT, "baseline", CeilingSettings, ceiling.baseline), .placeholder = "NAME",
     .help = "the model whose score is the floor, in place of ⟦--chance⟧"},
    {PARAMETER(INTEGER, "top", CeilingSettings, ceiling.top), .minimum = 2, .maximum = INFINITY,
     .placeholder = "K", .help = "judge only the K models with the best means"},
    {0},
};

static const Example examples[] = {
    {"Check a leaderboard of accuracies in percent", "assay ceiling board.csv --min 0 --max 100"},
    {"Check times or costs, where less is better", "assay ceiling times.csv --lower-is-better"},
    {"Look for a floor on questions with four choices", "assay ceiling answers.csv --chance 0.25"},
    {"Allow for items that come in related groups", "assay ceiling items.csv --cluster topic"},
    {"Export how the ten leaders did on each item",
     "assay ceiling board.csv --top 10 -o items.csv"},
    {"List the items whose keys may be wrong",
     "assay ceiling answers.csv --predicted a,b,c --format csv:table=review"},
    {0},
};

static const PlacedGroup groups[] = {
    {&ceiling_options, offsetof(CeilingSettings, ceiling)},
    RESULTS_GROUPS(CeilingSettings, input),
    {0},
};

static const LeftOutFlag left_out[] = {
    {"weight", "counts each row once"},           {"labels", "takes one class or number a row"},
    {"query", "takes one class or number a row"}, {"qrels", "takes one class or number a row"},
    {"event", "takes one class or number a row"}, {0},
};

const Command ceiling_command = {
    .entry = {"ceiling", "whether a benchmark can still tell its best models apart", parameters,
              sizeof(CeilingSettings)},
    .usage = "FILE...",
    .description =
        "Models that score alike may be alike, or the benchmark may be too easy (a ceiling) or too "
        "hard (a floor) to show a difference. Reads several models' scores or predictions on the "
        "same items or data sets, measures the room that the two leaders leave, and lists the "
        "items that may be broken.",
    .examples = examples,
    .groups = groups,
    .left_out = left_out,
    .min_inputs = 1,
    .max_inputs = SIZE_MAX,
    .execute = execute,
};
