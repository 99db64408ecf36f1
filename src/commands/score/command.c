/* `assay score`: how good the models behind some predictions or scores are. */
#include "commands/command.h"
#include "commands/score/report.h"
#include "commands/shared/missing_report.h"
#include "commands/shared/results_input.h"
#include "commands/shared/study_report.h"

typedef struct ScoreSettings {
    TextList metrics;
    ResultsOptions input;
    IntervalOptions intervals;
} ScoreSettings;

/* One reducer has been applied as the scores were read, and several have not. */
static Status apply_reducers(Context *context, TextList names, Results *results,
                             ScoreOptions *options) {
    options->reducers = names;
    if (names.count == 1) {
        return ASSAY_OK;
    }
    Scores *reduced;
    NEW(context->arena, reduced, names.count);
    for (size_t index = 0; index < names.count; index++) {
        TRY(reduce_as_asked(context, results->scores, names.items[index], &reduced[index]));
    }
    options->reduced = results->scores = reduced;
    return ASSAY_OK;
}

static Status execute(Context *context, const void *opaque, const Arguments *arguments,
                      Report *report) {
    const ScoreSettings *settings = opaque;
    ScoreOptions options = {.intervals = settings->intervals,
                            .finds_slices = settings->input.predictions.slices};
    ResultsOptions input = settings->input;
    input.predictions.defers_classes = true;
    input.predictions.keeps_floats = input.predictions.by.count == 0 && !input.predictions.slices;
    input.takes_layouts = true;
    input.scores.takes_reducers = true;
    Results results;
    TRY(read_command_results(context, arguments, &input, &settings->metrics, &options.metrics,
                             &results));
    if (results.scores != NULL && names_reducers(&settings->metrics)) {
        TRY(apply_reducers(context, settings->metrics, &results, &options));
    }
    TRY(score_results(context, &results, &options, report));
    describe_results(context->arena, &results, report);
    return tell_missing(context, &results, false, report);
}

static const Parameter parameters[] = {
    {METRIC_PARAMETER(ScoreSettings), .placeholder = "A,B",
     .help = "measure only these (default: everything that applies)"},
    {PARAMETER(LIST, "by", ScoreSettings, input.predictions.by), .placeholder = "COLUMNS",
     .help = "give each subgroup's metrics too, and test the gaps"},
    {PARAMETER(SWITCH, "slices", ScoreSettings, input.predictions.slices),
     .help = "search the other columns for where the model fails, and confirm it on other rows"},
    TIME_PARAMETER(ScoreSettings),
    {0},
};

static const PlacedGroup groups[] = {
    {&prediction_options, offsetof(ScoreSettings, input.predictions)},
    {&target_options, offsetof(ScoreSettings, input.predictions)},
    {&interval_options, offsetof(ScoreSettings, intervals)},
    {&scores_options, offsetof(ScoreSettings, input.scores)},
    {&read_options, offsetof(ScoreSettings, input.reading)},
    {0}};

static const Example examples[] = {
    {"Everything that can be said of a file of predictions", "assay score predictions.csv"},
    {"Two columns of scores, by how well they rank",
     "assay score patients.csv --actual outcome --positive Poor --score old,new -m auc"},
    {"Does it serve every region alike?", "assay score predictions.csv --by region -m recall,fpr"},
    {"Where does it fail?", "assay score predictions.csv --slices"},
    {"From several runs of each item, the chance that any of five passes",
     "assay score samples.jsonl -m pass@1,pass@5"},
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
