/* `assay report`: one page with every analysis that applies. */
#include "commands/command.h"
#include "commands/report/digest.h"
#include "commands/shared/results_input.h"
#include <math.h>
#include <sys/stat.h>

typedef struct ReportSettings {
    TextList metrics;
    ResultsOptions input;
    DigestOptions digest;
} ReportSettings;

/* Standard input and pipes give their bytes only once. */
static bool can_read_again(const Arguments *arguments) {
    for (size_t index = 0; index < arguments->input_count; index++) {
        const char *path = arguments->inputs[index].path;
        struct stat facts;
        if (path != NULL && (text_equal(path, "-") || stat(path, &facts) != 0 ||
                             !(S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode)))) {
            return false;
        }
    }
    return true;
}

/* Reads as `compare` does. Models that then cannot be paired are read as `score` reads them. */
static Status read_inputs(Context *context, const Arguments *arguments, ReportSettings *settings,
                          Results *results) {
    PredictionOptions *reading = &settings->input.predictions;
    DigestOptions *digest = &settings->digest;
    const Error no_error = *context->error;
    const size_t note_count = context->journal->count;
    const ArenaMark mark = arena_mark(context->arena);
    reading->needs_pairing = !compare_is_unpaired(&digest->comparison);
    reading->allows_other_folds = true;
    const Status status = read_command_results(context, arguments, &settings->input,
                                               &settings->metrics, &digest->score.metrics, results);
    if (status != ASSAY_BAD_INPUT || !reading->needs_pairing || !can_read_again(arguments)) {
        return status;
    }
    arena_rewind(context->arena, mark);
    TRY(allocated(digest->why_unpaired = arena_copy(context->arena, context->error->message)));
    *context->error = no_error;
    context->journal->count = note_count;
    reading->needs_pairing = false;
    return read_command_results(context, arguments, &settings->input, &settings->metrics,
                                &digest->score.metrics, results);
}

static Status execute(Context *context, const void *opaque, const Arguments *arguments,
                      Report *report) {
    ReportSettings settings = *(const ReportSettings *)opaque;
    Results results;
    TRY(compare_check_options(context, &settings.digest.comparison));
    TRY(read_inputs(context, arguments, &settings, &results));
    settings.digest.comparison.drop_missing = settings.input.reading.drop_missing;
    settings.digest.limits = &settings.input.scores;
    return digest_results(context, &results, &settings.digest, report);
}

static const Parameter parameters[] = {
    {.name = "metric",
     .kind = PARAMETER_LIST,
     .offset = offsetof(ReportSettings, metrics),
     .placeholder = "A,B",
     .letter = 'm',
     .help = "measure only these, and compare by the first (default: everything that applies)"},
    {.name = "by",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(ReportSettings, input.predictions.by),
     .placeholder = "COLUMN",
     .help = "give each subgroup's metrics too"},
    {.name = "unpaired",
     .kind = PARAMETER_SWITCH,
     .offset = offsetof(ReportSettings, digest.comparison.unpaired),
     .help = "the models were tested on different items or folds"},
    {.name = "top",
     .kind = PARAMETER_INTEGER,
     .offset = offsetof(ReportSettings, digest.ceiling.top),
     .minimum = 2,
     .maximum = INFINITY,
     .placeholder = "K",
     .help = "in the ceiling check, judge only the K models with the best means"},
    {0},
};

static const Example examples[] = {
    {"Make a page to send to a colleague", "assay report old.csv new.csv -o report.html"},
    {"Say what a miss costs", "assay report predictions.csv --cost-fn 5 -o report.html"},
    {"Report on a run's store", "assay report study.db -o report.html"},
    {"Read it in the terminal", "assay report board.csv --format text"},
    {0},
};

static const PlacedGroup groups[] = {
    {&compare_options, offsetof(ReportSettings, digest.comparison)},
    {&ceiling_options, offsetof(ReportSettings, digest.ceiling)},
    {&roc_options, offsetof(ReportSettings, digest.roc)},
    {&interval_options, offsetof(ReportSettings, digest.score.intervals)},
    RESULTS_GROUPS(ReportSettings, input),
    {0},
};

const Command report_command = {
    .entry = {.name = "report",
              .summary = "one page with every analysis that applies",
              .parameters = parameters,
              .settings_size = sizeof(ReportSettings)},
    .usage = "FILE... -o report.html",
    .description = "Reads predictions, scores, evaluation logs or a store, and gives what score, "
                   "compare, ceiling and roc say of them, with figures, as one web page that needs "
                   "no network. Where an analysis does not apply, it says why.",
    .examples = examples,
    .groups = groups,
    .format = "html",
    .min_inputs = 1,
    .max_inputs = SIZE_MAX,
    .execute = execute,
};
