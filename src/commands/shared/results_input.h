/* How a command that takes predictions or scores gets its flags and its Results. */
#ifndef ASSAY_COMMANDS_SHARED_RESULTS_INPUT_H
#define ASSAY_COMMANDS_SHARED_RESULTS_INPUT_H

#include "commands/arguments.h"
#include "metric/metric.h"
#include "roles/results.h"

/* The rows of a command's groups for the ResultsOptions that is `field` of its `Settings`. */
#define RESULTS_GROUPS(Settings, field)                                                           \
    {&scores_options, offsetof(Settings, field) + offsetof(ResultsOptions, scores)},              \
        {&prediction_options, offsetof(Settings, field) + offsetof(ResultsOptions, predictions)}, \
        {&target_options, offsetof(Settings, field) + offsetof(ResultsOptions, predictions)}, {   \
        &read_options, offsetof(Settings, field) + offsetof(ResultsOptions, reading)              \
    }

/* The start of the row of -m, for a command whose `Settings` have a TextList `metrics`. */
#define METRIC_PARAMETER(Settings) PARAMETER(LIST, "metric", Settings, metrics), .letter = 'm'

/* The row of --time, for a command whose `Settings` have the ResultsOptions `input`. */
#define TIME_PARAMETER(Settings)                                                                \
    {                                                                                           \
        PARAMETER(TEXT, "time", Settings, input.scores.time),                                   \
            .placeholder = "COLUMN",                                                            \
            .help =                                                                             \
                "numbers or dates that put the rows in time order (default: a column of dates)" \
    }

/* Reads a command's files and folders; a column named after a metric gets its direction and range.
 * `names` are the values of -m, and may be NULL. For scores, one of them picks the column or the
 * reducer, and the command has no more to do with it, unless it `takes_reducers` and has several.
 * For predictions they are parsed into `metrics`, which is otherwise empty. Rows of model,fpr,tpr
 * are refused. The caller sets `needs_pairing`. */
MUST_USE Status read_command_results(Context *context, const Arguments *arguments,
                                     const ResultsOptions *options, const TextList *names,
                                     MetricList *metrics, Results *results);

/* Whether there are names, and all are reducers', such as pass@5. */
bool names_reducers(const TextList *names);

/* As scores_reduce, with the reducer that `name` may be; NULL is none. Refuses too few runs. */
MUST_USE Status reduce_as_asked(Context *context, const Scores *scores, const char *name,
                                Scores *reduced);

/* Adds a `reversed-scores` note for each data set where a model clearly gives the positive class
 * the lower scores, and sets `has_reversed_scores`. If all of several do, and nobody named
 * that class, it asks. read_command_results does so itself. */
MUST_USE Status check_reversed_scores(Context *context, const PredictionOptions *options,
                                      Results *results);

#endif
