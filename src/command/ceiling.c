/* `assay ceiling`: whether a benchmark can still tell its best models apart. */
#include "analysis/ceiling.h"
#include "command/command.h"
#include "command/scores_input.h"

typedef struct CeilingSettings {
    ReadOptions reading;
    ScoresOptions scores;
    CeilingOptions ceiling;
} CeilingSettings;

static Status execute(Context *context, const void *opaque, const Arguments *arguments,
                      Report *report) {
    const CeilingSettings *settings = opaque;
    Scores scores;
    TRY(read_metric_scores(context, arguments->inputs[0], &settings->reading, &settings->scores,
                           &scores));
    return ceiling_of_scores(context, &scores, &settings->ceiling, report, report_root(report));
}

static const Parameter parameters[] = {
    {.name = "baseline",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(CeilingSettings, ceiling.baseline),
     .placeholder = "NAME",
     .help = "the model whose score is the floor, in place of --chance"},
    {.name = "top",
     .kind = PARAMETER_INTEGER,
     .offset = offsetof(CeilingSettings, ceiling.top),
     .minimum = 2,
     .maximum = INFINITY,
     .placeholder = "K",
     .help = "judge only the K models with the best means"},
    {0}};

static const Example examples[] = {
    {"Check a leaderboard of accuracies in percent", "assay ceiling board.csv --min 0 --max 100"},
    {"Check times or costs, where less is better", "assay ceiling times.csv --lower-is-better"},
    {"Look for a floor on questions with four choices", "assay ceiling answers.csv --chance 0.25"},
    {"Allow for items that come in related groups", "assay ceiling items.csv --cluster topic"},
    {"Export how the ten leaders did on each task",
     "assay ceiling board.csv --top 10 -o tasks.csv"},
    {0},
};

static const PlacedGroup groups[] = {
    {&ceiling_options, offsetof(CeilingSettings, ceiling)},
    {&scores_options, offsetof(CeilingSettings, scores)},
    {&read_options, offsetof(CeilingSettings, reading)},
    {0},
};

const Command ceiling_command = {
    .entry = {.name = "ceiling",
              .summary = "whether a benchmark can still tell its best models apart",
              .parameters = parameters,
              .settings_size = sizeof(CeilingSettings)},
    .usage = "FILE",
    .description =
        "Models that score alike may be alike, or the tasks may be too easy (a ceiling) or too "
        "hard (a floor) to show a difference. Reads a table of several models' scores on the same "
        "tasks, and measures how far the two leaders are from the best score that any model "
        "reached on each task.",
    .examples = examples,
    .groups = groups,
    .fewest_inputs = 1,
    .most_inputs = 1,
    .execute = execute,
};
