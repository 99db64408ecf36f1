/* `assay compare`: which differences in a table of scores are real. */
#include "analysis/compare.h"
#include "command/command.h"
#include "command/scores_input.h"

typedef struct CompareSettings {
    ReadOptions reading;
    ScoresOptions scores;
    CompareOptions comparison;
} CompareSettings;

static Status execute(Context *context, const void *opaque, const Arguments *arguments,
                      Report *report) {
    const CompareSettings *settings = opaque;
    TRY(compare_check_options(context, &settings->comparison));
    Scores scores;
    TRY(read_metric_scores(context, arguments->inputs[0], &settings->reading, &settings->scores,
                           &scores));
    return compare_scores(context, &scores, &settings->comparison, report, report_root(report));
}

static const Example examples[] = {
    {"Compare the columns of a table with a row for each data set", "assay compare results.csv"},
    {"Compare error rates from cross-validation",
     "assay compare errors.csv --rows folds --lower-is-better"},
    {"Allow for items that come in related groups", "assay compare items.csv --cluster topic"},
    {0},
};

static const PlacedGroup groups[] = {
    {&compare_options, offsetof(CompareSettings, comparison)},
    {&scores_options, offsetof(CompareSettings, scores)},
    {&read_options, offsetof(CompareSettings, reading)},
    {0},
};

const Command compare_command = {
    .entry = {.name = "compare",
              .summary = "which differences between models are real, and how large",
              .settings_size = sizeof(CompareSettings)},
    .usage = "FILE",
    .description = "Reads a table of several models' scores on the same items, folds or data sets, "
                   "and picks the test that is valid for them. For each pair of models it gives "
                   "the difference, its interval, and whether chance could explain it.",
    .examples = examples,
    .groups = groups,
    .fewest_inputs = 1,
    .most_inputs = 1,
    .execute = execute,
};
