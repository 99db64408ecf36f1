/* `assay score`: how good the models behind some predictions or scores are. */
#include "commands/command.h"
#include "commands/score/report.h"
#include "commands/shared/missing_report.h"
#include "commands/shared/results_input.h"

typedef struct ScoreSettings {
    TextList metrics;
    ResultsOptions input;
    IntervalOptions intervals;
} ScoreSettings;

static Status execute(Context *context, const void *opaque, const Arguments *arguments,
                      Report *report) {
    const ScoreSettings *settings = opaque;
    ScoreOptions options = {.intervals = settings->intervals};
    ResultsOptions input = settings->input;
    input.predictions.defers_classes = true;
    Results results;
    TRY(read_command_results(context, arguments, &input, &settings->metrics, &options.metrics,
                             &results));
    TRY(score_results(context, &results, &options, report));
    return tell_missing(context, &results, false, report);
}

static const Parameter parameters[] = {
    {METRIC_PARAMETER(ScoreSettings), .placeholder = "A,B",
     .help = "measure only these (default: everything that applies)"},
    {PARAMETER(TEXT, "by", ScoreSettings, input.predictions.by), .placeholder = "COLUMN",
     .help = "give each subgroup's metrics too"},
    {0},
};

static const PlacedGroup groups[] = {
    {&prediction_options, offsetof(ScoreSettings, input.predictions)},
    {&interval_options, offsetof(ScoreSettings, intervals)},
    {&scores_options, offsetof(ScoreSettings, input.scores)},
    {&read_options, offsetof(ScoreSettings, input.reading)},
    {0}};

static const Example examples[] = {
    {"Everything that can be said of a file of predictions", "assay score predictions.csv"},
    {"Two columns of scores, by how well they rank",
     "assay score patients.csv --actual outcome --positive Poor --score old,new -m auc"},
    {"Does it serve every region alike?", "assay score predictions.csv --by region -m recall,fpr"},
    {"Price each kind of mistake", "assay score predictions.csv --cost-matrix costs.csv"},
    {0}};

static const LeftOutFlag left_out[] = {
    {"chance", "looks for no floor, as ⟦`assay ceiling`⟧ does"},
    {0},
};

const Command score_command = {
    .entry = {"score", "metrics with intervals, from any tool's predictions or scores", parameters,
              sizeof(ScoreSettings)},
    .usage = "FILE...",
    .description =
        "Reads predictions beside the actual values, and gives every metric that applies, the "
        "confusion matrix and calibration, each figure with an interval. Weights, clusters and "
        "folds are allowed for. From a table of scores it gives each model's mean.",
    .examples = examples,
    .groups = groups,
    .left_out = left_out,
    .min_inputs = 1,
    .max_inputs = SIZE_MAX,
    .execute = execute};
